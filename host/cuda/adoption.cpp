#include <portakern/cuda.hpp>

#include "host/cuda/queue.hpp"
#include "host/runtime.hpp"

namespace portakern {

using namespace detail;

namespace {

bool is_memory_of(int ordinal, const std::byte* pointer) {
  const CurrentDevice current(ordinal);
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), "cudaPointerGetAttributes");
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == ordinal);
}

std::unique_ptr<Queue> borrow(int ordinal, cudaStream_t stream) {
  return std::make_unique<CudaQueue>(ordinal, std::shared_ptr<CUstream_st>(stream, [](cudaStream_t) {}));
}

const CudaQueue& queue_of(const Device& device) { return as_native<CudaQueue>(device.runtime().queue(), "the Device"); }

}  // namespace

Device cuda::adopt(cudaStream_t stream) {
  if (stream == cudaStreamPerThread) {
    throw BadArgument("cudaStreamPerThread is another stream in each thread; adopt one from cudaStreamCreate");
  }
  check_not_forked();
  int ordinal = 0;
  check(cudaStreamGetDevice(stream, &ordinal), "cudaStreamGetDevice");
  const auto describe = [&] {
    DeviceEntry entry = describe_cuda_device(ordinal);
    entry.open = [&] { return std::make_unique<CudaBackend>(ordinal, true); };
    return entry;
  };
  return adopt_queue(handle_of(nullptr, ordinal), handle_of(stream, ordinal), describe,
                     [&](Backend&) { return borrow(ordinal, stream); });
}

void cuda::wait_for_event(const Device& device, cudaEvent_t event) {
  const CurrentDevice current(queue_of(device).ordinal());
  check(cudaStreamWaitEvent(stream_of(device), event), "cudaStreamWaitEvent");
}

void cuda::wait_for_stream(const Device& device, cudaStream_t stream) {
  device.runtime().queue().hold(*borrow(queue_of(device).ordinal(), stream)->mark());
}

void cuda::finish_all_streams(const Device& device) {
  const CurrentDevice current(queue_of(device).ordinal());
  check(cudaDeviceSynchronize(), "queued work");
}

cudaStream_t cuda::stream_of(const Device& device) { return queue_of(device).stream(); }

cudaEvent_t cuda::event_of(const Event& event) {
  return event.marker() == nullptr ? nullptr : as_native<CudaMarker>(*event.marker(), "the Event").event();
}

void* detail::cuda_pointer_of(const Region& region) {
  if (!region.memory) return nullptr;
  region.owner->context().sharing().note_unknown_use(*region.memory);
  return as_native<CudaMemory>(*region.memory, "the view").pointer() + region.offset;
}

Region detail::wrap_cuda(const Device& device, const void* pointer, std::size_t size,
                         std::shared_ptr<const void> owner) {
  const auto* backend = dynamic_cast<const CudaBackend*>(&device.runtime().context().backend());
  if (backend == nullptr) throw BadArgument("a CUDA pointer needs a Device of the CUDA back end, not of OpenCL");
  if (size == 0) return {};
  auto* const start = static_cast<std::byte*>(const_cast<void*>(pointer));
  if (!is_memory_of(backend->ordinal(), start) || !is_memory_of(backend->ordinal(), start + size - 1)) {
    throw BadArgument("the range to wrap is not all memory of this device; allocate it there, as with cudaMalloc");
  }
  // A view's offset must tell its alignment, so its base is as aligned as any allocation's.
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) % 256;
  auto memory = std::make_shared<CudaMemory>(CudaMemory::Kind::borrowed, backend->ordinal(), start - offset);
  return device.runtime().adopt(std::move(memory), offset, size, std::move(owner));
}

}  // namespace portakern
