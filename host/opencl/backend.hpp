#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host/backend.hpp"
#include "host/opencl/build_options.hpp"
#include "host/opencl/driver.hpp"

namespace portakern::detail {

inline Handle handle_of(const void* object, const cl::Device& device) {
  return {object, reinterpret_cast<std::uintptr_t>(device())};
}

class OpenClMemory : public Memory {
 public:
  explicit OpenClMemory(cl::Buffer buffer) : buffer_(std::move(buffer)) {}

  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] Address address() const override { return {buffer_(), 0}; }
  [[nodiscard]] std::byte* host_data() const override { return nullptr; }

 private:
  cl::Buffer buffer_;
};

inline const cl::Buffer& cl_buffer_of(const Memory& memory) {
  return static_cast<const OpenClMemory&>(memory).buffer();
}

class OpenClModule final : public Module {
 public:
  explicit OpenClModule(cl::Program program) : program_(std::move(program)) {}

  [[nodiscard]] const cl::Program& program() const { return program_; }
  [[nodiscard]] std::optional<double> measured_speed(std::string_view kernel) override;
  Driver::Command enqueue(const cl::CommandQueue& queue, const Driver& driver, const Launch& launch);

 private:
  struct Kernel {
    cl::Kernel native;
    std::shared_ptr<Speed> speed = std::make_shared<Speed>(0);
  };

  cl::Program program_;
  std::mutex mutex_;  // A cl_kernel holds its arguments, so a launch has it to itself.
  std::map<std::string, Kernel, std::less<>> kernels_;
  std::vector<cl::Event> last_launch_;  // On PoCL, where launches take turns.
};

class OpenClBackend final : public Backend {
 public:
  OpenClBackend(cl::Context context, cl::Device device);

  [[nodiscard]] const cl::Context& context() const { return context_; }
  [[nodiscard]] Handle handle() const override { return handle_of(context_(), device_); }

  std::unique_ptr<Queue> open_queue() override;
  std::unique_ptr<Queue> adopt_queue(cl::CommandQueue queue);

  std::shared_ptr<Memory> allocate(std::size_t size) override;
  std::shared_ptr<Memory> allocate_pinned(std::size_t size) override;

  std::shared_ptr<Module> compile(const std::string& source) override;
  std::string binary(const Module& module) override;
  std::shared_ptr<Module> load(const std::string& binary) override;

 private:
  std::shared_ptr<Module> build(cl::Program program);

  cl::Device device_;
  cl::Context context_;
  std::shared_ptr<Driver> driver_;
  BuildOptions options_;
  cl::CommandQueue mapping_queue_;  // Mapping waits for its queue, so this one does nothing else.
};

/// All of a device's entry but its spec.
DeviceEntry describe(const cl::Device& device);

}  // namespace portakern::detail
