#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <portakern/buffer.hpp>
#include <portakern/error.hpp>

namespace portakern {

enum class DeviceType { gpu, cpu, other };

struct DeviceInfo {
  std::string spec;     ///< What Device::open takes, such as "opencl:0". Empty for a device that is not listed.
  std::string backend;  ///< "opencl" or "cuda".
  std::string name;
  std::string driver;
  DeviceType type = DeviceType::other;
  unsigned compute_units = 0;
  std::size_t memory = 0;  ///< In bytes, as are the next two.
  std::size_t largest_buffer = 0;
  std::size_t local_memory = 0;
  unsigned vendor = 0;  ///< As the driver gives it. For a GPU that is PCI's number, such as 0x10de.
};

/// Every device of both back ends, best first. A platform that fails to answer is left out.
std::vector<DeviceInfo> list_devices();

/// Those of them that `spec` names, as Device::open reads it; there may be none. An empty spec names all.
[[nodiscard]] std::vector<DeviceInfo> matching_devices(std::string_view spec);

/// A point in a Device's queue. Any thread may use it.
class Event {
 public:
  /// One that is done.
  Event() = default;
  // No move operations, so that an Event never forgets its work.
  Event(const Event&) = default;
  Event& operator=(const Event&) = default;

  /// Both throw DeviceFailed if work before it has failed.
  void wait() const;
  [[nodiscard]] bool done() const;

  /// For the library's own use.
  Event(std::shared_ptr<detail::Runtime> runtime, std::shared_ptr<detail::Marker> marker)
      : runtime_(std::move(runtime)), marker_(std::move(marker)) {}
  [[nodiscard]] const detail::Marker* marker() const { return marker_.get(); }

 private:
  friend class Device;

  std::shared_ptr<detail::Runtime> runtime_;
  std::shared_ptr<detail::Marker> marker_;
};

/// A handle to one device and its in-order queue. Copies share both, and any thread may use any copy.
///
/// Throughout the library, inputs come before outputs, and:
/// - A call on views is queued and returns at once. A call with host memory returns when that memory is done with.
/// - An output may start where an input starts. Any other overlap is a BadArgument.
/// - So is a view of another Device, unless the two share a context, as those of new_queue() do.
class Device {
 public:
  /// Opens the best device that matches `spec`: "gpu", "cpu", "opencl", "cuda", "opencl:N", "cuda:N", one digit for
  /// a place in list_devices(), or part of a name in any letter case. An empty spec means PORTAKERN_DEVICE or, without
  /// that, any device. Throws NoDevice.
  [[nodiscard]] static Device open(std::string_view spec = {});

  /// Opens the best match of each spec in a comma list or, for "all", every device, a card that both back ends see
  /// only once.
  [[nodiscard]] static std::vector<Device> open_several(std::string_view specs = {});

  /// Spreads a machine's processes, each with a `turn` of its own from 0, over its devices, and opens only this one's.
  /// They go round a comma list or "all", or else round every match that is of the best one's kind.
  [[nodiscard]] static Device open_in_turn(std::size_t turn, std::string_view specs = {});

  // No move operations, so that no Device is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;

  [[nodiscard]] const DeviceInfo& info() const;

  /// Another queue on the same context: it shares views, pinned memory, keys, built programs and the memory budget.
  /// Two queues run side by side, so order their work on the same data with events.
  [[nodiscard]] Device new_queue() const;

  /// The content is unspecified. Throws LimitExceeded past the largest buffer, and OutOfMemory.
  template <class T>
  [[nodiscard]] Buffer<T> allocate(std::size_t count) const {
    return Buffer<T>(allocate_bytes(detail::bytes_of(count, sizeof(T))));
  }
  template <class T>
  [[nodiscard]] PinnedBuffer<T> allocate_pinned(std::size_t count) const {
    return {allocate_pinned_bytes(detail::bytes_of(count, sizeof(T))), count};
  }

  template <std::ranges::contiguous_range Range, class T = std::ranges::range_value_t<Range>>
  [[nodiscard]] Buffer<T> upload(const Range& from) const {
    auto to = allocate<T>(std::ranges::size(from));
    copy(from, to);
    return to;
  }
  template <class T>
  [[nodiscard]] std::vector<std::remove_const_t<T>> download(const View<T>& from) const {
    std::vector<std::remove_const_t<T>> to(from.size());
    copy(from, to);
    return to;
  }

  /// Both sides of a copy have the same size.
  template <class T>
  void copy(std::type_identity_t<std::span<const T>> from, const View<T>& to) const {
    static_assert(!std::is_const_v<T>);
    write_bytes(std::as_bytes(from), to.region());
  }
  template <class T>
  void copy(const View<T>& from, std::span<std::remove_const_t<T>> to) const {
    read_bytes(from.region(), std::as_writable_bytes(to));
  }
  template <class T>
  void copy(const View<T>& from, const View<std::remove_const_t<T>>& to) const {
    copy_bytes(from.region(), to.region());
  }

  /// With a PinnedBuffer's memory, these are queued and return at once. The buffer may die meanwhile, but its content
  /// is the copy's until the event is done. With any other memory, they wait as copy() does.
  template <class T>
  Event copy_async(std::type_identity_t<std::span<const T>> from, const View<T>& to) const {
    static_assert(!std::is_const_v<T>);
    return write_bytes_async(std::as_bytes(from), to.region());
  }
  template <class T>
  Event copy_async(const View<T>& from, std::span<std::remove_const_t<T>> to) const {
    return read_bytes_async(from.region(), std::as_writable_bytes(to));
  }

  template <class T>
  void zero(const View<T>& view) const {
    static_assert(!std::is_const_v<T>);
    zero_bytes(view.region());
  }

  /// The end of all that has been queued.
  [[nodiscard]] Event record() const;
  /// Holds this queue's later work until `event`, of the same context, is done. The host does not wait.
  void wait(const Event& event) const;
  /// Waits for all that has been queued.
  void finish() const;

  /// Gives the memory that the pool keeps for reuse back to the driver.
  void trim() const;

  /// From now on, `notice` runs whenever a program of this context has been building for a second, as it may at its
  /// first use on a machine. It runs on other threads, and makes no call of the library.
  void on_slow_build(std::function<void()> notice) const;

  friend bool operator==(const Device&, const Device&) = default;

  /// For the library's own use.
  explicit Device(std::shared_ptr<detail::Runtime> runtime) : runtime_(std::move(runtime)) {}
  [[nodiscard]] detail::Runtime& runtime() const { return *runtime_; }

 private:
  [[nodiscard]] detail::Region allocate_bytes(std::size_t size) const;
  [[nodiscard]] std::shared_ptr<void> allocate_pinned_bytes(std::size_t size) const;
  void write_bytes(std::span<const std::byte> from, const detail::Region& to) const;
  void read_bytes(const detail::Region& from, std::span<std::byte> to) const;
  Event write_bytes_async(std::span<const std::byte> from, const detail::Region& to) const;
  Event read_bytes_async(const detail::Region& from, std::span<std::byte> to) const;
  void copy_bytes(const detail::Region& from, const detail::Region& to) const;
  void zero_bytes(const detail::Region& region) const;

  std::shared_ptr<detail::Runtime> runtime_;
};

}  // namespace portakern
