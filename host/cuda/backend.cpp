#include "host/cuda/backend.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "host/cuda/compiler.hpp"

namespace portakern::detail {
namespace {

// Loaded through the runtime's library calls, so that nothing links the driver, and a binary starts without one.
class CudaModule final : public Module {
 public:
  explicit CudaModule(std::string binary) : binary_(std::move(binary)) {
    check(cudaLibraryLoadData(&library_, binary_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "cudaLibraryLoadData");
  }
  CudaModule(const CudaModule&) = delete;
  CudaModule& operator=(const CudaModule&) = delete;
  ~CudaModule() override { cudaLibraryUnload(library_); }

  [[nodiscard]] const std::string& binary() const { return binary_; }

  cudaKernel_t kernel(std::string_view name) {
    const std::lock_guard lock(mutex_);
    if (const auto found = kernels_.find(name); found != kernels_.end()) return found->second;
    cudaKernel_t kernel = nullptr;
    check(cudaLibraryGetKernel(&kernel, library_, std::string(name).c_str()), "cudaLibraryGetKernel");
    return kernels_.emplace(name, kernel).first->second;
  }

 private:
  std::string binary_;
  cudaLibrary_t library_ = nullptr;
  std::mutex mutex_;
  std::map<std::string, cudaKernel_t, std::less<>> kernels_;
};

struct CudaEvent final : Event {
  CudaEvent() { check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreate"); }
  CudaEvent(const CudaEvent&) = delete;
  CudaEvent& operator=(const CudaEvent&) = delete;
  ~CudaEvent() override { cudaEventDestroy(event); }

  cudaEvent_t event = nullptr;
};

std::shared_ptr<CUstream_st> create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return {stream, cudaStreamDestroy};
}

std::byte* pointer_to(const Region& region) {
  return static_cast<const CudaMemory&>(*region.memory).pointer() + region.offset;
}

}  // namespace

CudaMemory::~CudaMemory() {
  if (kind_ == Kind::borrowed) return;
  const CurrentDevice current(ordinal_);
  // cudaFree waits for the kernels that may still use the memory.
  kind_ == Kind::device ? cudaFree(pointer_) : cudaFreeHost(pointer_);
}

CudaBackend::CudaBackend(int ordinal, std::optional<cudaStream_t> stream) : ordinal_(ordinal) {
  const CurrentDevice current(ordinal_);
  streams_ = {stream ? std::shared_ptr<CUstream_st>(*stream, [](cudaStream_t) {}) : create_stream(), create_stream(),
              create_stream()};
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
  const CurrentDevice current(ordinal_);
  return std::make_shared<CudaModule>(binary);
}

void CudaBackend::launch(Module& module, std::string_view kernel, std::size_t groups, unsigned group_size,
                         std::span<const Argument> arguments) {
  std::vector<void*> pointers(arguments.size());
  std::vector<void*> parameters(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    if (argument.memory != nullptr) pointers[i] = static_cast<const CudaMemory*>(argument.memory)->pointer();
    parameters[i] =
        argument.value.empty() ? static_cast<void*>(&pointers[i]) : const_cast<std::byte*>(argument.value.data());
  }
  const CurrentDevice current(ordinal_);
  check(cudaLaunchKernel(static_cast<CudaModule&>(module).kernel(kernel), dim3(static_cast<unsigned>(groups)),
                         dim3(group_size), parameters.data(), 0, at(Queue::compute)),
        "cudaLaunchKernel");
}

void CudaBackend::transfer(Queue queue, const void* from, void* to, std::size_t size) {
  const CurrentDevice current(ordinal_);
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, at(queue)), "cudaMemcpyAsync");
}

void CudaBackend::write(Queue queue, std::span<const std::byte> from, const Region& to) {
  transfer(queue, from.data(), pointer_to(to), to.size);
}

void CudaBackend::read(Queue queue, const Region& from, std::span<std::byte> to) {
  transfer(queue, pointer_to(from), to.data(), from.size);
}

void CudaBackend::copy(const Region& from, const Region& to) {
  transfer(Queue::compute, pointer_to(from), pointer_to(to), to.size);
}

void CudaBackend::zero(const Region& region) {
  const CurrentDevice current(ordinal_);
  check(cudaMemsetAsync(pointer_to(region), 0, region.size, at(Queue::compute)), "cudaMemsetAsync");
}

std::shared_ptr<Event> CudaBackend::mark(Queue queue) {
  const CurrentDevice current(ordinal_);
  auto marker = std::make_shared<CudaEvent>();
  check(cudaEventRecord(marker->event, at(queue)), "cudaEventRecord");
  return marker;
}

bool CudaBackend::reached(const Event& event) {
  const CurrentDevice current(ordinal_);
  const cudaError_t status = cudaEventQuery(static_cast<const CudaEvent&>(event).event);
  if (status != cudaErrorNotReady) check(status, "queued work");
  return status == cudaSuccess;
}

void CudaBackend::hold(Queue queue, const Event& event) {
  const CurrentDevice current(ordinal_);
  check(cudaStreamWaitEvent(at(queue), static_cast<const CudaEvent&>(event).event), "cudaStreamWaitEvent");
}

void CudaBackend::drain() noexcept {
  const CurrentDevice current(ordinal_);
  for (const auto& stream : streams_) cudaStreamSynchronize(stream.get());
}

}  // namespace portakern::detail
