#include <portakern/cuda.hpp>

#include "host/cuda/backend.hpp"
#include "host/runtime.hpp"

namespace portakern {

using namespace detail;

namespace {

bool is_memory_of(int ordinal, const std::byte* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), "cudaPointerGetAttributes");
  return attributes.type == cudaMemoryTypeManaged ||
         (attributes.type == cudaMemoryTypeDevice && attributes.device == ordinal);
}

}  // namespace

Device cuda::adopt(cudaStream_t stream) {
  if (stream == cudaStreamPerThread) {
    throw BadArgument("cudaStreamPerThread is another stream in each thread; adopt one from cudaStreamCreate");
  }
  int ordinal = 0;
  check(cudaStreamGetDevice(stream, &ordinal), "cudaStreamGetDevice");
  DeviceEntry entry = describe_cuda_device(ordinal);
  entry.open = [&] { return std::make_unique<CudaBackend>(ordinal, stream); };
  return open_device(entry);
}

Region detail::wrap_cuda(const Device& device, const void* pointer, std::size_t size) {
  const auto* backend = dynamic_cast<const CudaBackend*>(&device.runtime().backend());
  if (backend == nullptr) throw BadArgument("a CUDA pointer needs a Device of the CUDA back end, not of OpenCL");
  if (size == 0) return {};
  auto* const start = static_cast<std::byte*>(const_cast<void*>(pointer));
  if (!is_memory_of(backend->ordinal(), start) || !is_memory_of(backend->ordinal(), start + size - 1)) {
    throw BadArgument("the range to wrap is not all memory of this device; allocate it there, as with cudaMalloc");
  }
  // A view's offset must tell its alignment, so its base is as aligned as any allocation's.
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) % 256;
  auto memory = std::make_shared<CudaMemory>(CudaMemory::Kind::borrowed, backend->ordinal(), start - offset);
  return device.runtime().adopt(std::move(memory), offset, size);
}

}  // namespace portakern
