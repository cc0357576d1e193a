#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "host/backend.hpp"
#include "host/pool.hpp"
#include "host/settings.hpp"

namespace portakern::detail {

/// The state behind a Device: its back end, memory and built programs.
class Runtime : public std::enable_shared_from_this<Runtime> {
 public:
  /// A program's place. Builds of different programs do not wait for each other.
  struct ProgramSlot {
    std::mutex mutex;
    std::shared_ptr<Module> module;
  };

  Runtime(const DeviceEntry& entry, Settings settings);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() { backend_->drain(); }

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] std::size_t memory_budget() const { return device_pool_.limits().total; }
  [[nodiscard]] std::size_t memory_available() { return device_pool_.available(); }

  Region allocate(std::size_t size);
  /// The constant table known as `key`, of `size` bytes or more. It is kept for later calls until memory runs short.
  /// `fill` queues the making of a new one.
  Region table(const void* key, std::size_t size, const std::function<void(const Region&)>& fill);
  /// Uploads a copy of a few values, and unlike Device::upload does not wait for the queue.
  template <class T>
  View<const T> send(std::span<const T> values) {
    return View<const T>(send_bytes(std::as_bytes(values)));
  }
  /// A region of memory that the caller of the library owns.
  Region adopt(std::shared_ptr<Memory> memory, std::size_t offset, std::size_t size);
  /// Throws BadArgument for another device's memory.
  void check_owner(const Region& region) const;

  std::shared_ptr<std::byte> allocate_pinned(std::size_t size);
  /// Whether transfers can use this host memory as it is, with no staging.
  bool reaches(std::span<const std::byte> bytes);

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

  void wait(const Event& event);
  void finish() { wait(*backend_->mark(Queue::compute)); }

  ProgramSlot& program_slot(const std::string& name);

 private:
  struct Sending {
    std::shared_ptr<Memory> staging;
    std::shared_ptr<Event> done;
  };

  Region send_bytes(std::span<const std::byte> bytes);
  void forget_sent();

  DeviceInfo info_;
  Traits traits_;
  Settings settings_;
  std::unique_ptr<Backend> backend_;  // Before all that holds its handles.
  Pool device_pool_;
  Pool pinned_pool_;

  std::mutex mutex_;
  std::map<const std::byte*, const std::byte*, std::greater<>> pinned_ranges_;  // From start to end, highest first.
  std::deque<Sending> sending_;                                                 // The oldest first.
  std::map<std::string, ProgramSlot> programs_;
  std::map<const void*, Region> tables_;  // These do not keep the runtime alive, or it would never die.
};

inline Device open_device(const DeviceEntry& entry, Settings settings = Settings::from_environment()) {
  return Device(std::make_shared<Runtime>(entry, std::move(settings)));
}

/// Stops an exception from leaving while a queued transfer still uses host memory. Declare it after that memory.
class DrainOnError {
 public:
  explicit DrainOnError(Backend& backend) : backend_(backend) {}
  DrainOnError(const DrainOnError&) = delete;
  DrainOnError& operator=(const DrainOnError&) = delete;
  ~DrainOnError() {
    if (std::uncaught_exceptions() > exceptions_) backend_.drain();
  }

 private:
  Backend& backend_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace portakern::detail
