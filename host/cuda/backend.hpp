#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "host/backend.hpp"
#include "host/cuda/api.hpp"

namespace portakern::detail {

inline Handle handle_of(const void* object, int ordinal) { return {object, static_cast<std::uintptr_t>(ordinal)}; }

class CudaMemory final : public Memory {
 public:
  enum class Kind { device, pinned, borrowed };

  CudaMemory(Kind kind, int ordinal, void* pointer) : kind_(kind), ordinal_(ordinal), pointer_(pointer) {}
  CudaMemory(const CudaMemory&) = delete;
  CudaMemory& operator=(const CudaMemory&) = delete;
  ~CudaMemory() override;

  [[nodiscard]] std::byte* pointer() const { return static_cast<std::byte*>(pointer_); }
  [[nodiscard]] Address address() const override { return {nullptr, reinterpret_cast<std::uintptr_t>(pointer_)}; }
  [[nodiscard]] std::byte* host_data() const override { return kind_ == Kind::pinned ? pointer() : nullptr; }

 private:
  Kind kind_;
  int ordinal_;
  void* pointer_;
};

// Loaded through the runtime's library calls, so that nothing links the driver, and a binary starts without one.
class CudaModule final : public Module {
 public:
  CudaModule(int ordinal, std::string binary);
  CudaModule(const CudaModule&) = delete;
  CudaModule& operator=(const CudaModule&) = delete;
  ~CudaModule() override;

  [[nodiscard]] const std::string& binary() const { return binary_; }
  cudaKernel_t kernel(std::string_view name);

 private:
  int ordinal_;
  std::string binary_;
  cudaLibrary_t library_ = nullptr;
  std::mutex mutex_;
  std::map<std::string, cudaKernel_t, std::less<>> kernels_;
};

/// CUDA has one context for a card. All adopted streams of a card share a back end, and each opened Device has its own.
class CudaBackend final : public Backend {
 public:
  CudaBackend(int ordinal, bool is_adopted) : ordinal_(ordinal), is_adopted_(is_adopted) {}

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] Handle handle() const override { return handle_of(is_adopted_ ? nullptr : this, ordinal_); }

  std::unique_ptr<Queue> open_queue() override;

  std::shared_ptr<Memory> allocate(std::size_t size) override;
  std::shared_ptr<Memory> allocate_pinned(std::size_t size) override;

  std::shared_ptr<Module> compile(const std::string& source) override;
  std::string binary(const Module& module) override;
  std::shared_ptr<Module> load(const std::string& binary) override;

 private:
  int ordinal_;
  bool is_adopted_;
};

int cuda_architecture(int ordinal);
DeviceEntry describe_cuda_device(int ordinal);

}  // namespace portakern::detail
