#include "host/cuda/queue.hpp"

#include <vector>

#include "host/process.hpp"

namespace portakern::detail {
namespace {

std::byte* pointer_to(const Region& region) {
  return static_cast<const CudaMemory&>(*region.memory).pointer() + region.offset;
}

}  // namespace

CudaMarker::CudaMarker(int ordinal) : ordinal_(ordinal) {
  check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "cudaEventCreate");
}

CudaMarker::~CudaMarker() {
  if (is_forked()) return;
  const CurrentDevice current(ordinal_);
  cudaEventDestroy(event_);
}

bool CudaMarker::reached() {
  const CurrentDevice current(ordinal_);
  const cudaError_t status = cudaEventQuery(event_);
  if (status != cudaErrorNotReady) check(status, "queued work");
  return status == cudaSuccess;
}

void CudaQueue::launch(const Launch& launch) {
  std::vector<void*> pointers(launch.arguments.size());
  std::vector<void*> parameters(launch.arguments.size());
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (argument.memory != nullptr) pointers[i] = static_cast<const CudaMemory*>(argument.memory)->pointer();
    parameters[i] =
        argument.value.empty() ? static_cast<void*>(&pointers[i]) : const_cast<std::byte*>(argument.value.data());
  }
  const CurrentDevice current(ordinal_);
  check(cudaLaunchKernel(static_cast<CudaModule&>(launch.module).kernel(launch.kernel),
                         dim3(static_cast<unsigned>(launch.groups)), dim3(launch.group_size), parameters.data(), 0,
                         stream()),
        "cudaLaunchKernel");
}

void CudaQueue::transfer(const void* from, void* to, std::size_t size) const {
  const CurrentDevice current(ordinal_);
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream()), "cudaMemcpyAsync");
}

void CudaQueue::write(std::span<const std::byte> from, const Region& to) {
  transfer(from.data(), pointer_to(to), to.size);
}

void CudaQueue::read(const Region& from, std::span<std::byte> to) { transfer(pointer_to(from), to.data(), from.size); }

void CudaQueue::copy(const Region& from, const Region& to) { transfer(pointer_to(from), pointer_to(to), to.size); }

void CudaQueue::zero(const Region& region) {
  const CurrentDevice current(ordinal_);
  check(cudaMemsetAsync(pointer_to(region), 0, region.size, stream()), "cudaMemsetAsync");
}

std::shared_ptr<Marker> CudaQueue::mark() {
  const CurrentDevice current(ordinal_);
  auto marker = std::make_shared<CudaMarker>(ordinal_);
  check(cudaEventRecord(marker->event(), stream()), "cudaEventRecord");
  return marker;
}

void CudaQueue::hold(const Marker& marker) {
  const CurrentDevice current(ordinal_);
  check(cudaStreamWaitEvent(stream(), static_cast<const CudaMarker&>(marker).event()), "cudaStreamWaitEvent");
}

void CudaQueue::drain() noexcept {
  const CurrentDevice current(ordinal_);
  cudaStreamSynchronize(stream());
}

}  // namespace portakern::detail
