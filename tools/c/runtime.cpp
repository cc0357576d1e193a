// Devices, buffers and events.

#include <portakern/cuda.hpp>
#include <portakern/opencl.hpp>

#include "tools/c/handles.hpp"

namespace portakern::c {
namespace {

void check_side(bool is_right, std::size_t size) {
  if (!is_right && size > 0)
    throw BadArgument("the call mixes buffers and host memory; pk_copy moves data between them");
}

template <class Byte, class Range>
std::span<Byte> host_part(const Range& range) {
  check_side(range.buffer == nullptr, range.size);
  if (range.size == 0) return {};
  return {&required(static_cast<Byte*>(range.host)) + range.offset, range.size};
}

#ifndef PORTAKERN_CUDA
[[noreturn]] void refuse_cuda() { throw NoDevice("this build has no CUDA: configure it with -DPORTAKERN_CUDA=ON"); }
#endif

pk_buffer writable(const View<std::uint8_t>& view) { return {view, view}; }

}  // namespace

std::span<const std::uint8_t> OnHost::operator()(const pk_input& input) const {
  return host_part<const std::uint8_t>(input);
}

std::span<std::uint8_t> OnHost::operator()(const pk_output& output) const { return host_part<std::uint8_t>(output); }

View<const std::uint8_t> OnDevice::operator()(const pk_input& input) const {
  check_side(input.buffer != nullptr, input.size);
  return input.buffer == nullptr ? View<const std::uint8_t>() : input.buffer->value.subview(input.offset, input.size);
}

View<std::uint8_t> OnDevice::operator()(const pk_output& output) const {
  check_side(output.buffer != nullptr, output.size);
  if (output.buffer == nullptr) return {};
  if (!output.buffer->writable) throw BadArgument("an output lies in a cl_mem that is CL_MEM_READ_ONLY");
  return output.buffer->writable->subview(output.offset, output.size);
}

pk_event record(const Device& device) { return {device.record(), device.info().backend == "cuda"}; }

}  // namespace portakern::c

using namespace portakern;
using namespace portakern::c;

pk_status pk_device_open(const char* spec, pk_device** device) {
  return make_handle(device, [&] { return Device::open(spec != nullptr ? spec : ""); });
}

pk_status pk_device_adopt_opencl(void* queue, pk_device** device) {
  return make_handle(device, [&] { return opencl::adopt(static_cast<cl_command_queue>(queue)); });
}

pk_status pk_device_adopt_cuda([[maybe_unused]] void* stream, pk_device** device) {
  return make_handle(device, [&]() -> Device {
#ifdef PORTAKERN_CUDA
    return cuda::adopt(static_cast<cudaStream_t>(stream));
#else
    refuse_cuda();
#endif
  });
}

pk_status pk_device_new_queue(const pk_device* device, pk_device** other) {
  return make_handle(other, [&] { return device_of(device).new_queue(); });
}

pk_status pk_device_finish(const pk_device* device) {
  return guarded([&] { device_of(device).finish(); });
}

void pk_device_release(pk_device* device) { delete device; }

pk_status pk_buffer_allocate(const pk_device* device, size_t size, pk_buffer** buffer) {
  return make_handle(buffer, [&] { return writable(device_of(device).allocate<std::uint8_t>(size)); });
}

pk_status pk_buffer_wrap_opencl(const pk_device* device, void* memory, pk_buffer** buffer) {
  return make_handle(buffer, [&] {
    try {
      return writable(opencl::wrap<std::uint8_t>(device_of(device), static_cast<cl_mem>(memory)));
    } catch (const BadArgument&) {
      return pk_buffer{opencl::wrap<const std::uint8_t>(device_of(device), static_cast<cl_mem>(memory)), {}};
    }
  });
}

pk_status pk_buffer_wrap_cuda([[maybe_unused]] const pk_device* device, [[maybe_unused]] void* pointer,
                              [[maybe_unused]] size_t size, pk_buffer** buffer) {
  return make_handle(buffer, [&]() -> pk_buffer {
#ifdef PORTAKERN_CUDA
    return writable(cuda::wrap(device_of(device), static_cast<std::uint8_t*>(pointer), size));
#else
    refuse_cuda();
#endif
  });
}

void pk_buffer_release(pk_buffer* buffer) { delete buffer; }

pk_status pk_device_record(const pk_device* device, pk_event** event) {
  return make_handle(event, [&] { return record(device_of(device)); });
}

pk_status pk_device_wait(const pk_device* device, const pk_event* event) {
  return guarded([&] { device_of(device).wait(required(event).value); });
}

pk_status pk_event_wait(const pk_event* event) {
  return guarded([&] { required(event).verdict ? event->verdict->check() : event->value.wait(); });
}

pk_status pk_event_done(const pk_event* event, int* is_done) {
  return guarded([&] { required(is_done) = required(event).value.done() ? 1 : 0; });
}

pk_status pk_event_native(const pk_event* event, void** native) {
  return guarded([&] {
    if (!required(event).is_cuda) required(native) = opencl::event_of(event->value);
#ifdef PORTAKERN_CUDA
    if (event->is_cuda) required(native) = cuda::event_of(event->value);
#endif
  });
}

void pk_event_release(pk_event* event) { delete event; }

pk_status pk_copy(const pk_device* device, pk_input from, pk_output to, pk_event** done) {
  return run(device, {}, done, [&](auto /*side*/) {
    const Device& queue = device_of(device);
    if (from.buffer == nullptr && to.buffer == nullptr) throw BadArgument("one side of a copy must be a buffer");
    if (from.buffer == nullptr) return queue.copy(OnHost()(from), OnDevice()(to));
    if (to.buffer == nullptr) return queue.copy(OnDevice()(from), OnHost()(to));
    queue.copy(OnDevice()(from), OnDevice()(to));
  });
}
