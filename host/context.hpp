#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "host/backend.hpp"
#include "host/binary_cache.hpp"
#include "host/pool.hpp"
#include "host/process.hpp"
#include "host/settings.hpp"
#include "host/sharing.hpp"

namespace portakern::detail {

/// What the queues of one device share: memory, constant tables and built programs. It outlives all that it hands out.
class Context {
 public:
  struct BuiltProgram {
    std::shared_ptr<Module> module;
    Variant variant;
    std::string fallback_cause;
  };

  /// The place of what is made once. The making of one does not wait for that of another.
  template <class Made>
  struct Slot {
    std::mutex mutex;
    std::optional<Made> made;
  };

  struct Table {
    std::shared_ptr<Memory> memory;
    std::size_t size = 0;
  };

  Context(const DeviceEntry& entry, Settings settings);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] Sharing& sharing() { return sharing_; }
  [[nodiscard]] std::size_t memory_budget() const { return device_pool_.limits().total; }
  [[nodiscard]] std::size_t memory_available() { return device_pool_.available(); }

  /// A block may come back while queued kernels still use it.
  std::shared_ptr<Memory> take(std::size_t size, const Queue& queue);
  std::shared_ptr<Memory> take_pinned(std::size_t size);
  /// The block that holds all of `bytes`, or null.
  std::shared_ptr<Memory> find_pinned(std::span<const std::byte> bytes);

  /// An empty one, if none of that size is kept.
  Table find_table(const void* key, std::size_t size);
  void keep_table(const void* key, Table table);

  Slot<BuiltProgram>& program_slot(const std::string& name);
  Slot<std::size_t>& choice_slot(const std::string& name);
  void set_slow_build_notice(std::function<void()> notice);
  [[nodiscard]] std::function<void()> slow_build_notice();

  /// The place on disk of what this device and driver make of `source`, if they have one.
  [[nodiscard]] std::optional<CachedBinary> cache_for(std::string_view name, const std::string& source) const;

  /// Frees the tables and the pools' idle memory, and tells whether there was any.
  bool trim();

  /// Runs `call` again, once, if freeing idle memory may cure its OutOfMemory. Drivers allocate at first use, so
  /// any call can need this.
  template <class Call>
  auto with_room(const Call& call) {
    try {
      return call();
    } catch (const OutOfMemory&) {
      if (!trim()) throw;
    }
    return call();
  }

 private:
  struct Pinned {
    const std::byte* end = nullptr;
    std::weak_ptr<Memory> memory;
  };

  DeviceInfo info_;
  Traits traits_;
  Settings settings_;
  std::unique_ptr<Backend> backend_;  // Before all that holds its handles.
  Sharing sharing_;
  Pool device_pool_;
  Pool pinned_pool_;

  std::mutex mutex_;
  std::map<const std::byte*, Pinned, std::greater<>> pinned_;  // By their start, the highest first.
  std::map<std::string, Slot<BuiltProgram>> programs_;
  std::map<std::string, Slot<std::size_t>> choices_;
  std::map<const void*, Table> tables_;
  std::function<void()> slow_build_notice_;
};

/// The same memory, which runs `call` when its last owner lets go. What `call` holds outlives `memory`.
template <class Call>
std::shared_ptr<Memory> on_release(std::shared_ptr<Memory> memory, Call call) {
  Memory* const raw = memory.get();
  auto release = [parts = std::make_unique<std::pair<Call, std::shared_ptr<Memory>>>(
                      std::move(call), std::move(memory))](Memory* /*memory*/) mutable noexcept {
    if (is_forked()) return static_cast<void>(parts.release());
    parts->first(parts->second);
    parts.reset();
  };
  return {raw, std::move(release)};
}

}  // namespace portakern::detail
