#include "host/runtime.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "host/region.hpp"
#include "host/wipe.hpp"

namespace portakern::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t first_zeros_size = 4096;

}  // namespace

void wait_for(Marker& marker) {
  const auto start = std::chrono::steady_clock::now();
  while (!marker.reached()) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited > 1s) marker.watch_for_hang();
    if (waited < 1ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 128, 1ms));
    }
  }
}

Runtime::Runtime(std::shared_ptr<Context> context, std::unique_ptr<Queue> queue)
    : context_(std::move(context)), queue_(std::move(queue)) {
  context_->sharing().add(*queue_);
}

Runtime::~Runtime() {
  drain();
  context_->sharing().remove(*queue_);
  try {
    for (const Kept& kept : kept_) {
      for (const auto& marker : kept.markers) wait_for(*marker);  // It may be another queue's.
    }
  } catch (const std::exception&) {
    context_->sharing().drain_all();
  }
}

Context& Runtime::context() const {
  check_not_forked();
  return *context_;
}

Queue& Runtime::queue() const {
  check_not_forked();
  return *queue_;
}

const Runtime::SideQueues& Runtime::side_queues() {
  Backend& backend = context().backend();
  const std::lock_guard lock(mutex_);
  if (!side_queues_.upload) side_queues_ = {backend.open_queue(), backend.open_queue()};
  return side_queues_;
}

Region Runtime::allocate(std::size_t size, Content content) {
  auto release = [self = shared_from_this(), size, content](const std::shared_ptr<Memory>& memory) {
    if (content == Content::secret) self->wipe_secret({memory, self.get(), 0, size});
  };
  return {on_release(context().take(size, queue()), std::move(release)), this, 0, size};
}

void Runtime::wipe_secret(const Region& region) noexcept {
  try {
    if (region.memory->usage.user != queue_.get()) {
      for (const auto& marker : context_->sharing().mark_users(*region.memory)) queue_->hold(*marker);
    }
    if (region.size > 0) zero(region);
    queue_->mark();  // Sends the command now.
  } catch (const std::exception&) {
    region.memory->usage.is_spoilt = true;  // What could not be zeroed is at least not reused.
  }
}

std::shared_ptr<std::byte> Runtime::allocate_pinned(std::size_t size) {
  const auto memory = on_release(context().take_pinned(size), [self = shared_from_this()](const auto&) {});
  return {memory, memory->host_data()};
}

Region Runtime::adopt(std::shared_ptr<Memory> memory, std::size_t offset, std::size_t size,
                      std::shared_ptr<const void> owner) {
  auto release = [self = shared_from_this(), owner = std::move(owner)](const std::shared_ptr<Memory>& used) {
    try {
      if (owner.use_count() > 0) self->keep(owner, self->context_->sharing().mark_users(*used));
    } catch (const std::exception&) {
      self->context_->sharing().drain_all();
    }
  };
  return {on_release(std::move(memory), std::move(release)), this, offset, size};
}

Region Runtime::table(const void* key, std::size_t size, const std::function<void(const Region&)>& fill) {
  Context::Table table = context().find_table(key, size);
  if (table.memory) return adopt(table.memory, 0, table.size);
  table = {context_->take(size, *queue_), size};
  Region region = adopt(table.memory, 0, size);
  fill(region);
  context_->keep_table(key, std::move(table));
  return region;
}

Region Runtime::send_bytes(std::span<const std::byte> bytes, Content content) {
  if (bytes.empty()) return {};
  Region region = allocate(bytes.size(), content);
  const auto staging = on_release(context_->take_pinned(bytes.size()), [size = bytes.size()](const auto& memory) {
    wipe(std::span(memory->host_data(), size));
  });
  std::ranges::copy(bytes, staging->host_data());
  const DrainOnError guard(*this);
  write({staging->host_data(), bytes.size()}, region);
  keep(staging, {queue_->mark()});
  return region;
}

void Runtime::check_owner(const Region& region) const {
  if (region.memory && !shares_with(*region.owner)) {
    throw BadArgument(fmt::format(
        "a view of another Device ({}) was passed to {}; use the Device that made it or one from its new_queue(), or "
        "copy it through the host",
        region.owner->info().name, info().name));
  }
}

void Runtime::use(const Region& region) const {
  check_owner(region);
  if (region.memory) context().sharing().note_use(*region.memory, *queue_);
}

bool Runtime::reaches(std::span<const std::byte> bytes) const {
  return traits().reaches_pageable_memory || context().find_pinned(bytes) != nullptr;
}

void Runtime::write(std::span<const std::byte> from, const Region& to) const {
  use(to);
  context_->with_room([&] { queue_->write(from, to); });
}

void Runtime::read(const Region& from, std::span<std::byte> to) const {
  use(from);
  context_->with_room([&] { queue_->read(from, to); });
}

void Runtime::copy(const Region& from, const Region& to) const {
  use(from);
  use(to);
  context_->with_room([&] { queue_->copy(from, to); });
}

void Runtime::zero(const Region& region) {
  use(region);
  const std::size_t reach = traits().fill_reach;
  if (region.offset + region.size <= reach) return context_->with_room([&] { queue_->zero(region); });

  // Copies reach everywhere, and each one doubles the zeros.
  const Region zeros = allocate(std::min({region.size, reach, first_zeros_size}));
  zero(zeros);
  copy(zeros, part_of(region, 0, zeros.size));
  for (std::size_t done = zeros.size; done < region.size; done *= 2) {
    const std::size_t more = std::min(done, region.size - done);
    copy(part_of(region, 0, more), part_of(region, done, more));
  }
}

void Runtime::keep(std::shared_ptr<const void> object, Markers markers) {
  release_done();
  const std::lock_guard lock(mutex_);
  kept_.push_back({std::move(object), std::move(markers)});
}

void Runtime::release_done() {
  std::vector<std::shared_ptr<const void>> done;  // They die outside the lock, since one may be the caller's.
  const std::lock_guard lock(mutex_);
  for (; !kept_.empty(); kept_.pop_front()) {
    Markers& markers = kept_.front().markers;
    while (!markers.empty() && markers.back()->reached()) markers.pop_back();
    if (!markers.empty()) return;
    done.push_back(std::move(kept_.front().object));
  }
}

void Runtime::wait(Marker& marker) {
  check_not_forked();
  wait_for(marker);
  release_done();
}

void Runtime::drain() noexcept {
  if (is_forked()) return;
  std::unique_lock lock(mutex_);
  const std::array queues{side_queues_.upload.get(), queue_.get(), side_queues_.download.get()};
  lock.unlock();
  for (Queue* queue : queues) {
    if (queue != nullptr) queue->drain();
  }
}

}  // namespace portakern::detail
