#pragma once

#include <array>
#include <memory>
#include <optional>

#include "host/backend.hpp"
#include "host/cuda/api.hpp"

namespace portakern::detail {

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

class CudaBackend final : public Backend {
 public:
  /// Kernels go on `stream` or, without one, on a stream of the back end's own.
  CudaBackend(int ordinal, std::optional<cudaStream_t> stream);

  [[nodiscard]] int ordinal() const { return ordinal_; }

  std::shared_ptr<Memory> allocate(std::size_t size) override;
  std::shared_ptr<Memory> allocate_pinned(std::size_t size) override;

  std::shared_ptr<Module> compile(const std::string& source) override;
  std::string binary(const Module& module) override;
  std::shared_ptr<Module> load(const std::string& binary) override;
  void launch(Module& module, std::string_view kernel, std::size_t groups, unsigned group_size,
              std::span<const Argument> arguments) override;

  void write(Queue queue, std::span<const std::byte> from, const Region& to) override;
  void read(Queue queue, const Region& from, std::span<std::byte> to) override;
  void copy(const Region& from, const Region& to) override;
  void zero(const Region& region) override;

  std::shared_ptr<Event> mark(Queue queue) override;
  bool reached(const Event& event) override;
  void hold(Queue queue, const Event& event) override;
  void drain() noexcept override;

 private:
  [[nodiscard]] cudaStream_t at(Queue queue) const { return streams_.at(static_cast<std::size_t>(queue)).get(); }
  void transfer(Queue queue, const void* from, void* to, std::size_t size);

  int ordinal_;
  std::array<std::shared_ptr<CUstream_st>, 3> streams_;
};

int cuda_architecture(int ordinal);
DeviceEntry describe_cuda_device(int ordinal);

}  // namespace portakern::detail
