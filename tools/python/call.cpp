#include "tools/python/call.hpp"

#include <fmt/format.h>

#include "tools/python/devices.hpp"

namespace portakern::python {
namespace {

// Arrow asks for this, and JAX copies what has less.
constexpr std::align_val_t host_alignment{64};

}  // namespace

Call::Call(nb::handle device) : device_(device_given(device)) {}

const Device& Call::device() {
  if (!device_) device_ = device_named("");
  return *device_;
}

const Device& Call::use(const Device& device) {
  is_on_device_ = true;
  if (!device_) device_ = device;
  return *device_;
}

const Device& Call::use_cuda(int ordinal) {
#ifdef PORTAKERN_CUDA
  const std::string spec = fmt::format("cuda:{}", ordinal);
  if (!device_ || device_->info().spec == spec) return use(device_ ? *device_ : device_named(spec));
  throw BadArgument(
      fmt::format("the data lies on {0}, which {1} ({2}) cannot reach; leave the device out, or give '{0}'", spec,
                  device_->info().name, device_->info().backend));
#else
  throw BadArgument(fmt::format(
      "the data lies on cuda:{}, and this portakern was built without CUDA; copy the data to the host, as with .cpu(), "
      "or install portakern again where nvcc 12.8 or later is on the path",
      ordinal));
#endif
}

const Device& Call::use_opencl() {
  if (device_) return use(*device_);
  throw BadArgument("DLPack names no queue for OpenCL data; give device= a PyOpenCL queue of the data's context");
}

const Device& Call::use_pyopencl(nb::handle queue) {
  pyopencl_queue_ = nb::borrow(queue);
  return use(device_of_queue(queue));
}

Output Call::allocate(std::size_t size) {
  if (!is_on_device_) return allocate_on_host(size);
  return {.view = without_gil([&] { return device_->allocate<std::uint8_t>(size); }), .device = device_};
}

Output Call::allocate_on_host(std::size_t size) {
  const std::shared_ptr<void> memory(::operator new(size, host_alignment),
                                     [](void* start) { ::operator delete(start, host_alignment); });
  return {{static_cast<std::uint8_t*>(memory.get()), size}, memory};
}

std::size_t total_size(std::size_t count, std::size_t item_size) {
  if (item_size == 0 || count <= static_cast<std::size_t>(PY_SSIZE_T_MAX) / item_size) return count * item_size;
  throw LimitExceeded(fmt::format("{} results of {} bytes are more than any memory holds", count, item_size));
}

Output on_host(const Output& output) {
  if (!output.device) return output;
  Output copy = Call::allocate_on_host(output.size());
  without_gil([&] { output.device->copy(output.view, copy.host); });
  return copy;
}

}  // namespace portakern::python
