#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tools/common/sides.hpp"
#include "tools/python/objects.hpp"

namespace portakern::python {

using Shape = std::vector<std::size_t>;

/// The caller's bytes, in host memory or on a device.
struct Input {
  Bytes host{};
  std::optional<View<const std::uint8_t>> view{};
  Shape shape{};  ///< In the caller's elements.

  [[nodiscard]] std::size_t size() const { return view ? view->size() : host.size(); }
};

/// A result's bytes. It holds no Python object, so any thread may drop it.
struct Output {
  std::span<std::uint8_t> host{};
  std::shared_ptr<void> host_memory{};
  View<std::uint8_t> view{};
  std::optional<Device> device{};  ///< Where the view is.

  [[nodiscard]] std::size_t size() const { return device ? view.size() : host.size(); }
};

/// Gives a call's data in the form that the library takes for host memory.
struct OnHost : tools::HostSide {
  Bytes operator()(const Input& input) const { return input.host; }
  std::span<std::uint8_t> operator()(const Output& output) const { return output.host; }
};

/// The same as views. What lies in host memory is uploaded.
struct OnDevice : tools::DeviceSide {
  explicit OnDevice(const Device& where) : device(where) {}

  View<const std::uint8_t> operator()(const Input& input) const {
    if (input.view) return *input.view;
    return device.upload(input.host);
  }
  View<std::uint8_t> operator()(const Output& output) const { return output.view; }

  const Device& device;
};

/// One call from Python: its device, and the caller's objects that it keeps alive. If an input lies on a device, the
/// work and its results are there too.
class Call {
 public:
  explicit Call(nb::handle device = nb::none());

  /// Whether the caller or the data chose one.
  [[nodiscard]] bool has_device() const { return device_.has_value(); }
  [[nodiscard]] bool is_on_device() const { return is_on_device_; }
  /// That one, or else the best.
  const Device& device();

  /// These give the device for an input that lies on one.
  const Device& use_cuda(int ordinal);
  const Device& use_opencl();
  const Device& use_pyopencl(nb::handle queue);
  const Device& use(const Device& device);
  /// That of a PyOpenCL input, if there is one.
  [[nodiscard]] nb::handle pyopencl_queue() const { return pyopencl_queue_; }

  void hold(nb::object object) { objects_.push_back(std::move(object)); }
  void hold(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }

  [[nodiscard]] Output allocate(std::size_t size);
  /// In host memory, wherever the call runs.
  [[nodiscard]] static Output allocate_on_host(std::size_t size);

  /// Runs `work` with OnHost or OnDevice and without the GIL, and checks the Verdict that it may return. However this
  /// ends, the device is done with the caller's memory.
  template <class Work>
  void run(const Work& work) {
    const Device& chosen = device();
    const WithoutGil released;
    if (!is_on_device_) return work(OnHost());
    try {
      const auto verdict = verdict_of(work, OnDevice{chosen});
      verdict ? verdict->check() : chosen.finish();
    } catch (...) {
      chosen.finish();
      throw;
    }
  }

 private:
  std::optional<Device> device_;
  bool is_on_device_ = false;
  nb::object pyopencl_queue_;
  std::vector<nb::object> objects_;
  std::vector<std::shared_ptr<const void>> owners_;
};

/// That of `count` items. One that no memory could hold is a LimitExceeded.
std::size_t total_size(std::size_t count, std::size_t item_size);

/// A copy in host memory, unless it is there.
Output on_host(const Output& output);

}  // namespace portakern::python
