#include "host/runtime.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>

#include <fmt/format.h>

namespace portakern::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_idle_pinned_bytes = std::size_t{128} << 20;

Traits with_settings(Traits traits, const Settings& settings) {
  traits.variant = settings.variant_for(traits.variant, traits.language);
  return traits;
}

Pool::Limits device_limits(const DeviceInfo& info, const Settings& settings) {
  const std::size_t budget = std::min(settings.memory_limit.value_or(info.memory), info.memory);
  // The caller's own code may want the device too, so idle blocks never hold most of it.
  return {.total = budget, .idle = settings.reuses_memory ? info.memory / 4 : 0, .block = info.largest_buffer};
}

Pool::Limits pinned_limits(const DeviceInfo& info) {
  return {
      .total = std::numeric_limits<std::size_t>::max(), .idle = most_idle_pinned_bytes, .block = info.largest_buffer};
}

}  // namespace

Runtime::Runtime(const DeviceEntry& entry, Settings settings)
    : info_(entry.info),
      traits_(with_settings(entry.traits, settings)),
      settings_(std::move(settings)),
      backend_(entry.open()),
      device_pool_([this](std::size_t size) { return backend_->allocate(size); }, device_limits(info_, settings_)),
      pinned_pool_([this](std::size_t size) { return backend_->allocate_pinned(size); }, pinned_limits(info_)) {}

Region Runtime::allocate(std::size_t size) {
  return {with_room([&] { return device_pool_.take(size, shared_from_this()); }), this, 0, size};
}

Region Runtime::table(const void* key, std::size_t size, const std::function<void(const Region&)>& fill) {
  std::unique_lock lock(mutex_);
  if (const Region& kept = tables_[key]; kept.size >= size) return adopt(kept.memory, 0, kept.size);
  tables_.erase(key);
  lock.unlock();  // Both steps may trim.
  const auto memory = with_room([&] { return device_pool_.take(size, nullptr); });
  Region table = adopt(memory, 0, size);
  fill(table);
  lock.lock();
  tables_[key] = {memory, this, 0, size};
  return table;
}

Region Runtime::send_bytes(std::span<const std::byte> bytes) {
  if (bytes.empty()) return {};
  forget_sent();
  Region region = allocate(bytes.size());
  const auto staging = with_room([&] { return pinned_pool_.take(bytes.size(), nullptr); });
  std::ranges::copy(bytes, staging->host_data());
  const DrainOnError guard(*backend_);
  with_room([&] { backend_->write(Queue::compute, {staging->host_data(), bytes.size()}, region); });
  const auto done = backend_->mark(Queue::compute);
  const std::lock_guard lock(mutex_);
  sending_.push_back({staging, done});
  return region;
}

void Runtime::forget_sent() {
  const std::lock_guard lock(mutex_);
  while (!sending_.empty() && backend_->reached(*sending_.front().done)) sending_.pop_front();
}

Region Runtime::adopt(std::shared_ptr<Memory> memory, std::size_t offset, std::size_t size) {
  Memory* const raw = memory.get();
  auto release = [memory = std::move(memory), keeper = shared_from_this()](Memory*) mutable { memory.reset(); };
  return {{raw, std::move(release)}, this, offset, size};
}

void Runtime::check_owner(const Region& region) const {
  if (region.memory && region.owner != this) {
    throw BadArgument(fmt::format(
        "a view of another Device ({}) was passed to {}; use the Device that made it, or copy it through the host",
        region.owner->info().name, info_.name));
  }
}

std::shared_ptr<std::byte> Runtime::allocate_pinned(std::size_t size) {
  auto memory = with_room([&] { return pinned_pool_.take(size, shared_from_this()); });
  std::byte* const data = memory->host_data();
  std::shared_ptr<std::byte> pinned(data, [this, memory = std::move(memory)](const std::byte* start) {
    const std::lock_guard lock(mutex_);
    pinned_ranges_.erase(start);
  });
  const std::lock_guard lock(mutex_);
  pinned_ranges_[data] = data + size;
  return pinned;
}

bool Runtime::reaches(std::span<const std::byte> bytes) {
  if (traits_.reaches_pageable_memory) return true;
  const std::lock_guard lock(mutex_);
  const auto range = pinned_ranges_.lower_bound(bytes.data());
  return range != pinned_ranges_.end() && std::less_equal<>()(bytes.data() + bytes.size(), range->second);
}

bool Runtime::trim() {
  std::unique_lock lock(mutex_);
  tables_.clear();
  lock.unlock();
  const bool had_pinned = pinned_pool_.trim();
  return device_pool_.trim() || had_pinned;
}

// A driver's own wait may spin a core for as long as the device works.
void Runtime::wait(const Event& event) {
  const auto start = std::chrono::steady_clock::now();
  while (!backend_->reached(event)) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited < 1ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 128, 1ms));
    }
  }
}

Runtime::ProgramSlot& Runtime::program_slot(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return programs_[name];
}

}  // namespace portakern::detail
