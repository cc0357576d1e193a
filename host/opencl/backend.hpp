#pragma once

#include <array>
#include <memory>

#include "host/backend.hpp"
#include "host/opencl/api.hpp"
#include "host/opencl/build_options.hpp"

namespace portakern::detail {

class OpenClMemory : public Memory {
 public:
  explicit OpenClMemory(cl::Buffer buffer) : buffer_(std::move(buffer)) {}

  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] Address address() const override { return {buffer_(), 0}; }
  [[nodiscard]] std::byte* host_data() const override { return nullptr; }

 private:
  cl::Buffer buffer_;
};

class OpenClBackend final : public Backend {
 public:
  /// Kernels go on `queue`, which is in order.
  explicit OpenClBackend(const cl::CommandQueue& queue);

  [[nodiscard]] const cl::Context& context() const { return context_; }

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
  cl::CommandQueue& at(Queue queue) { return queues_.at(static_cast<std::size_t>(queue)); }
  std::shared_ptr<Module> build(cl::Program program);

  cl::Device device_;
  cl::Context context_;
  BuildOptions options_;
  std::array<cl::CommandQueue, 3> queues_;
};

cl::Platform platform_of(const cl::Device& device);

/// All of a device's entry but its spec.
DeviceEntry describe(const cl::Device& device);

}  // namespace portakern::detail
