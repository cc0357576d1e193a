#include "host/cuda/backend.hpp"

#include "host/cuda/compiler.hpp"
#include "host/cuda/queue.hpp"

namespace portakern::detail {

CudaModule::CudaModule(int ordinal, std::string binary) : ordinal_(ordinal), binary_(std::move(binary)) {
  const CurrentDevice current(ordinal_);
  check(cudaLibraryLoadData(&library_, binary_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
}

CudaModule::~CudaModule() {
  const CurrentDevice current(ordinal_);
  cudaLibraryUnload(library_);
}

cudaKernel_t CudaModule::kernel(std::string_view name) {
  const std::lock_guard lock(mutex_);
  if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library_, std::string(name).c_str()), "cudaLibraryGetKernel");
  return kernels_.emplace(name, kernel).first->second;
}

CudaMemory::~CudaMemory() {
  if (kind_ == Kind::borrowed) return;
  const CurrentDevice current(ordinal_);
  // cudaFree waits for the kernels that may still use the memory.
  kind_ == Kind::device ? cudaFree(pointer_) : cudaFreeHost(pointer_);
}

std::unique_ptr<Queue> CudaBackend::open_queue() {
  const CurrentDevice current(ordinal_);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  const auto destroy = [ordinal = ordinal_](cudaStream_t ended) {
    const CurrentDevice its(ordinal);
    cudaStreamDestroy(ended);
  };
  return std::make_unique<CudaQueue>(ordinal_, std::shared_ptr<CUstream_st>(stream, destroy));
}

std::shared_ptr<Memory> CudaBackend::allocate(std::size_t size) {
  const CurrentDevice current(ordinal_);
  void* pointer = nullptr;
  check(cudaMalloc(&pointer, size), "cudaMalloc");
  return std::make_shared<CudaMemory>(CudaMemory::Kind::device, ordinal_, pointer);
}

std::shared_ptr<Memory> CudaBackend::allocate_pinned(std::size_t size) {
  const CurrentDevice current(ordinal_);
  void* pointer = nullptr;
  check(cudaMallocHost(&pointer, size), "cudaMallocHost");
  return std::make_shared<CudaMemory>(CudaMemory::Kind::pinned, ordinal_, pointer);
}

std::shared_ptr<Module> CudaBackend::compile(const std::string& source) {
  return load(compile_with_nvrtc(source, cuda_architecture(ordinal_)));
}

std::string CudaBackend::binary(const Module& module) { return static_cast<const CudaModule&>(module).binary(); }

std::shared_ptr<Module> CudaBackend::load(const std::string& binary) {
  return std::make_shared<CudaModule>(ordinal_, binary);
}

}  // namespace portakern::detail
