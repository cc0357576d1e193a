#include "host/opencl/backend.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/opencl/queue.hpp"

namespace portakern::detail {
namespace {

// OpenCL's way to pinned memory: a host-side buffer that stays mapped.
class MappedMemory final : public OpenClMemory {
 public:
  MappedMemory(const cl::Context& context, cl::CommandQueue queue, cl_mem_flags flags, std::size_t size)
      : OpenClMemory(cl::Buffer(context, flags, size)),
        queue_(std::move(queue)),
        data_(queue_.enqueueMapBuffer(buffer(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size)) {}
  MappedMemory(const MappedMemory&) = delete;
  MappedMemory& operator=(const MappedMemory&) = delete;
  ~MappedMemory() override {
    clEnqueueUnmapMemObject(queue_(), buffer()(), data_, 0, nullptr, nullptr);
    clFinish(queue_());
  }

  [[nodiscard]] std::byte* host_data() const override { return static_cast<std::byte*>(data_); }

 private:
  cl::CommandQueue queue_;
  void* data_;
};

void set_arguments(cl::Kernel& kernel, std::span<const Argument> arguments) {
  cl_uint index = 0;
  for (const Argument& argument : arguments) {
    if (argument.value.empty()) {
      cl_mem handle = argument.memory != nullptr ? cl_buffer_of(*argument.memory)() : nullptr;
      kernel.setArg(index++, sizeof(cl_mem), &handle);
    } else {
      kernel.setArg(index++, argument.value.size(), argument.value.data());
    }
  }
}

// A kernel's registers may allow it a smaller group than the device does. This only explains a refused launch, since
// Rusticl 22.3 gives 32 for kernels that it runs in full groups.
void check_group_size(const cl::Kernel& kernel, const cl::Device& device, const Launch& launch) {
  const std::size_t most = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  if (most >= launch.group_size) return;
  throw DeviceFailed(
      fmt::format("the device runs {} in groups of at most {} work-items, not {}; set PORTAKERN_VARIANT=vector8, which "
                  "has groups of one, or choose another device",
                  launch.kernel, most, launch.group_size));
}

}  // namespace

std::optional<double> OpenClModule::measured_speed(std::string_view kernel) {
  const std::lock_guard lock(mutex_);
  const auto found = kernels_.find(kernel);
  if (found == kernels_.end() || *found->second.speed == 0) return std::nullopt;
  return found->second.speed->load();
}

Driver::Command OpenClModule::enqueue(const cl::CommandQueue& queue, const Driver& driver, const Launch& launch) {
  const std::lock_guard lock(mutex_);
  auto found = kernels_.find(launch.kernel);
  if (found == kernels_.end()) {
    found = kernels_.emplace(launch.kernel, Kernel{cl::Kernel(program_, std::string(launch.kernel).c_str())}).first;
  }
  Kernel& kernel = found->second;
  set_arguments(kernel.native, launch.arguments);
  cl::Event event;
  try {
    queue.enqueueNDRangeKernel(kernel.native, cl::NullRange, launch.groups * launch.group_size, launch.group_size,
                               &last_launch_, driver.follows_commands() ? &event : nullptr);
  } catch (const cl::Error& error) {
    if (error.err() == CL_INVALID_WORK_GROUP_SIZE || error.err() == CL_OUT_OF_RESOURCES) {
      check_group_size(kernel.native, queue.getInfo<CL_QUEUE_DEVICE>(), launch);
    }
    throw;
  }
  if (driver.quirks().is_pocl) last_launch_.assign(1, event);
  if (!driver.follows_commands()) return {};
  return {std::move(event), kernel.speed, launch.operations};
}

OpenClBackend::OpenClBackend(cl::Context context, cl::Device device)
    : device_(std::move(device)),
      context_(std::move(context)),
      driver_(std::make_shared<Driver>(device_)),
      options_(driver_->quirks().is_pocl),
      mapping_queue_(context_, device_) {}

std::unique_ptr<Queue> OpenClBackend::open_queue() {
  const cl_command_queue_properties properties = driver_->follows_commands() ? CL_QUEUE_PROFILING_ENABLE : 0;
  return driver_->ask([&] { return adopt_queue(cl::CommandQueue(context_, device_, properties)); });
}

std::unique_ptr<Queue> OpenClBackend::adopt_queue(cl::CommandQueue queue) {
  return std::make_unique<OpenClQueue>(std::move(queue), driver_);
}

std::shared_ptr<Memory> OpenClBackend::allocate(std::size_t size) {
  return driver_->ask([&] { return std::make_shared<OpenClMemory>(cl::Buffer(context_, CL_MEM_READ_WRITE, size)); });
}

std::shared_ptr<Memory> OpenClBackend::allocate_pinned(std::size_t size) {
  return driver_->ask(
      [&] { return std::make_shared<MappedMemory>(context_, mapping_queue_, driver_->quirks().pinned_flags, size); });
}

std::shared_ptr<Module> OpenClBackend::build(cl::Program program) {
  // The C call, because opencl.hpp asks for the log of every device of the context, built for or not.
  if (const cl_int status = clBuildProgram(program(), 1, &device_(), options_.text(), nullptr, nullptr)) {
    if (status != CL_BUILD_PROGRAM_FAILURE) throw_translated(cl::Error(status, "clBuildProgram"));
    throw DeviceFailed(fmt::format("the OpenCL compiler refused a kernel; update the driver. It said:\n{}",
                                   program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  return std::make_shared<OpenClModule>(std::move(program));
}

std::shared_ptr<Module> OpenClBackend::compile(const std::string& source) {
  return translating_errors([&] { return build(cl::Program(context_, source)); });
}

std::string OpenClBackend::binary(const Module& module) {
  return translating_errors([&] {
    // There is a place for each device of the context, and only ours is filled.
    const auto binaries = static_cast<const OpenClModule&>(module).program().getInfo<CL_PROGRAM_BINARIES>();
    const auto built = std::ranges::find_if(binaries, [](const auto& bytes) { return !bytes.empty(); });
    return built == binaries.end() ? std::string() : std::string(built->begin(), built->end());
  });
}

std::shared_ptr<Module> OpenClBackend::load(const std::string& binary) {
  return translating_errors([&] {
    return build(cl::Program(context_, {device_}, cl::Program::Binaries{{binary.begin(), binary.end()}}));
  });
}

}  // namespace portakern::detail
