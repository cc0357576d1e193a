#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/device.hpp>

#include "host/traits.hpp"

namespace portakern::detail {

class Queue;

/// A point in a queue.
class Marker {
 public:
  virtual ~Marker() = default;
  /// Throws DeviceFailed if work before it has failed.
  virtual bool reached() = 0;
  /// For a wait that has become long. Where polling would not notice a hung device, this blocks, and throws if it is.
  virtual void watch_for_hang() {}
};

/// Which queues have used an allocation. host/sharing.hpp keeps this.
struct Usage {
  using Fence = std::shared_ptr<std::shared_ptr<Marker>>;  // Its marker may be set later.

  const Queue* user = nullptr;  ///< Null for several.
  std::vector<Fence> fences;    ///< Any other queue comes after these.
  bool is_spoilt = false;       ///< It must not be used again.
};

/// One allocation, on the device or pinned on the host. It may be released while queued kernels still use it.
class Memory {
 public:
  /// Two allocations can overlap only where their `space` is the same.
  struct Address {
    const void* space = nullptr;
    std::uintptr_t start = 0;
  };

  virtual ~Memory() = default;
  [[nodiscard]] virtual Address address() const = 0;
  /// Null unless pinned.
  [[nodiscard]] virtual std::byte* host_data() const = 0;

  Usage usage;
};

/// A built program.
class Module {
 public:
  virtual ~Module() = default;
  /// In Launch::operations a second, once a launch of that kernel has been timed.
  [[nodiscard]] virtual std::optional<double> measured_speed(std::string_view /*kernel*/) { return std::nullopt; }
};

/// One parameter of a kernel: plain bytes, or with `value` empty a buffer, which may be null.
struct Argument {
  std::span<const std::byte> value;
  const Memory* memory = nullptr;
};

struct Launch {
  Module& module;
  std::string_view kernel;
  std::size_t groups = 0;
  unsigned group_size = 0;
  std::span<const Argument> arguments;
  double operations = 0;  ///< Roughly, in all its groups.
};

/// The driver's name for a queue or a context, by which an adoption finds one that is open already.
struct Handle {
  const void* object = nullptr;
  std::uintptr_t device = 0;

  friend bool operator==(const Handle&, const Handle&) = default;
};

/// An in-order queue of OpenCL or CUDA. Any thread may call. Work is queued and not waited for, and no size is zero.
/// Faults are thrown as OutOfMemory or DeviceFailed.
class Queue {
 public:
  virtual ~Queue() = default;
  [[nodiscard]] virtual Handle handle() const = 0;

  virtual void launch(const Launch& launch) = 0;
  virtual void write(std::span<const std::byte> from, const Region& to) = 0;
  virtual void read(const Region& from, std::span<std::byte> to) = 0;
  virtual void copy(const Region& from, const Region& to) = 0;
  virtual void zero(const Region& region) = 0;

  /// The end of what it holds now.
  virtual std::shared_ptr<Marker> mark() = 0;
  /// Holds later work until `marker` is reached.
  virtual void hold(const Marker& marker) = 0;
  /// Returns when it touches no host memory any more, whatever has failed.
  virtual void drain() noexcept = 0;
};

/// A context of OpenCL or CUDA, on one device, under the same rules.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual Handle handle() const = 0;

  virtual std::unique_ptr<Queue> open_queue() = 0;

  virtual std::shared_ptr<Memory> allocate(std::size_t size) = 0;
  virtual std::shared_ptr<Memory> allocate_pinned(std::size_t size) = 0;

  virtual std::shared_ptr<Module> compile(const std::string& source) = 0;
  virtual std::string binary(const Module& module) = 0;
  virtual std::shared_ptr<Module> load(const std::string& binary) = 0;
};

/// A device that has been found, and how to open it.
struct DeviceEntry {
  DeviceInfo info;
  Traits traits;
  std::function<std::unique_ptr<Backend>()> open;
};

}  // namespace portakern::detail
