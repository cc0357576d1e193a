#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <portakern/device.hpp>

#include "host/traits.hpp"

namespace portakern::detail {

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
};

/// A built program.
class Module {
 public:
  virtual ~Module() = default;
};

/// A point in a queue.
class Event {
 public:
  virtual ~Event() = default;
};

/// Kernels run on `compute`. The other two exist so that a pipeline's transfers overlap them.
enum class Queue { compute, upload, download };

/// One parameter of a kernel: plain bytes, or with `value` empty a buffer, which may be null.
struct Argument {
  std::span<const std::byte> value;
  const Memory* memory = nullptr;
};

/// What the runtime asks of OpenCL or CUDA. Any thread may call. Work is queued and not waited for, and
/// no size is zero. Faults are thrown as OutOfMemory or DeviceFailed.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::shared_ptr<Memory> allocate(std::size_t size) = 0;
  virtual std::shared_ptr<Memory> allocate_pinned(std::size_t size) = 0;

  virtual std::shared_ptr<Module> compile(const std::string& source) = 0;
  virtual std::string binary(const Module& module) = 0;
  virtual std::shared_ptr<Module> load(const std::string& binary) = 0;
  virtual void launch(Module& module, std::string_view kernel, std::size_t groups, unsigned group_size,
                      std::span<const Argument> arguments) = 0;

  virtual void write(Queue queue, std::span<const std::byte> from, const Region& to) = 0;
  virtual void read(Queue queue, const Region& from, std::span<std::byte> to) = 0;
  virtual void copy(const Region& from, const Region& to) = 0;
  virtual void zero(const Region& region) = 0;

  /// The end of what `queue` holds now.
  virtual std::shared_ptr<Event> mark(Queue queue) = 0;
  virtual bool reached(const Event& event) = 0;
  /// Holds later work of `queue` until `event` is reached.
  virtual void hold(Queue queue, const Event& event) = 0;
  /// Returns when no queue touches host memory any more, whatever has failed.
  virtual void drain() noexcept = 0;
};

/// A device that has been found, and how to open it.
struct DeviceEntry {
  DeviceInfo info;
  Traits traits;
  std::function<std::unique_ptr<Backend>()> open;
};

}  // namespace portakern::detail
