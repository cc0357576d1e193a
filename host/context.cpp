#include "host/context.hpp"

#include <algorithm>
#include <limits>

namespace portakern::detail {
namespace {

constexpr std::size_t most_idle_pinned_bytes = std::size_t{128} << 20;

Traits with_settings(Traits traits, const Settings& settings) {
  traits.variant = settings.variant_for(traits.variant, traits.language);
  return traits;
}

Pool::Limits device_limits(const DeviceInfo& info, const Settings& settings) {
  std::size_t budget = std::min(settings.memory_limit.value_or(info.memory), info.memory);
  // A CPU's driver may abort where the process's limit refuses it memory. Half is left for the host's own data.
  if (const auto left = info.type == DeviceType::cpu ? host_memory_left() : std::nullopt) {
    budget = std::min(budget, *left / 2);
  }
  // The caller's own code may want the device too, so idle blocks never hold most of it.
  return {.total = budget, .idle = settings.reuses_memory ? info.memory / 4 : 0, .block = info.largest_buffer};
}

Pool::Limits pinned_limits(const DeviceInfo& info) {
  return {
      .total = std::numeric_limits<std::size_t>::max(), .idle = most_idle_pinned_bytes, .block = info.largest_buffer};
}

}  // namespace

Context::Context(const DeviceEntry& entry, Settings settings)
    : info_(entry.info),
      traits_(with_settings(entry.traits, settings)),
      settings_(std::move(settings)),
      backend_(entry.open()),
      device_pool_([this](std::size_t size) { return backend_->allocate(size); }, device_limits(info_, settings_)),
      pinned_pool_([this](std::size_t size) { return backend_->allocate_pinned(size); }, pinned_limits(info_)) {}

std::shared_ptr<Memory> Context::take(std::size_t size, const Queue& queue) {
  const auto claim = [&](Memory& idle) { return Sharing::claim(idle, queue); };
  return on_release(with_room([&] { return device_pool_.take(size, claim); }), [this](const auto& memory) {
    try {
      sharing_.fence(*memory);
    } catch (const std::exception&) {
      memory->usage.is_spoilt = true;
    }
  });
}

std::shared_ptr<Memory> Context::take_pinned(std::size_t size) {
  auto pinned = on_release(with_room([&] { return pinned_pool_.take(size); }), [this](const auto& memory) {
    const std::lock_guard lock(mutex_);
    pinned_.erase(memory->host_data());
  });
  const std::lock_guard lock(mutex_);
  pinned_[pinned->host_data()] = {pinned->host_data() + size, pinned};
  return pinned;
}

std::shared_ptr<Memory> Context::find_pinned(std::span<const std::byte> bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = pinned_.lower_bound(bytes.data());
  const bool holds = found != pinned_.end() && std::less_equal<>()(bytes.data() + bytes.size(), found->second.end);
  return holds ? found->second.memory.lock() : nullptr;
}

Context::Table Context::find_table(const void* key, std::size_t size) {
  const std::lock_guard lock(mutex_);
  Table& kept = tables_[key];
  if (kept.size < size) kept = {};
  return kept;
}

void Context::keep_table(const void* key, Table table) {
  sharing_.fence(*table.memory);
  const std::lock_guard lock(mutex_);
  tables_[key] = std::move(table);
}

Context::Slot<Context::BuiltProgram>& Context::program_slot(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return programs_[name];
}

Context::Slot<std::size_t>& Context::choice_slot(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return choices_[name];
}

void Context::set_slow_build_notice(std::function<void()> notice) {
  const std::lock_guard lock(mutex_);
  slow_build_notice_ = std::move(notice);
}

std::function<void()> Context::slow_build_notice() {
  const std::lock_guard lock(mutex_);
  return slow_build_notice_;
}

std::optional<CachedBinary> Context::cache_for(std::string_view name, const std::string& source) const {
  if (traits_.binary_identity.empty() || settings_.cache_folder.empty()) return std::nullopt;
  return CachedBinary(settings_.cache_folder, name, traits_.binary_identity + '\n' + source);
}

bool Context::trim() {
  check_not_forked();
  std::unique_lock lock(mutex_);
  tables_.clear();
  lock.unlock();
  const bool had_pinned = pinned_pool_.trim();
  return device_pool_.trim() || had_pinned;
}

}  // namespace portakern::detail
