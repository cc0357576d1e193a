#include "host/opencl/backend.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/opencl/queue.hpp"

namespace portakern::detail {
namespace {

// OpenCL's way to pinned memory: a host-side buffer that stays mapped.
class MappedMemory final : public OpenClMemory {
 public:
  MappedMemory(const cl::Context& context, cl::CommandQueue queue, std::size_t size)
      : OpenClMemory(cl::Buffer(context, CL_MEM_ALLOC_HOST_PTR, size)),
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

}  // namespace

void OpenClModule::enqueue(const cl::CommandQueue& queue, const Launch& launch) {
  const std::lock_guard lock(mutex_);
  auto found = kernels_.find(launch.kernel);
  if (found == kernels_.end()) {
    found = kernels_.emplace(launch.kernel, cl::Kernel(program_, std::string(launch.kernel).c_str())).first;
  }
  set_arguments(found->second, launch.arguments);
  cl::Event event;
  queue.enqueueNDRangeKernel(found->second, cl::NullRange, launch.groups * launch.group_size, launch.group_size,
                             &last_launch_, takes_turns_ ? &event : nullptr);
  if (takes_turns_) last_launch_.assign(1, event);
}

OpenClBackend::OpenClBackend(cl::Context context, cl::Device device)
    : device_(std::move(device)),
      context_(std::move(context)),
      is_pocl_(platform_of(device_).getInfo<CL_PLATFORM_NAME>() == pocl_platform_name),
      options_(is_pocl_),
      mapping_queue_(context_, device_) {}

std::unique_ptr<Queue> OpenClBackend::open_queue() {
  return translating_errors([&] { return std::make_unique<OpenClQueue>(cl::CommandQueue(context_, device_)); });
}

std::shared_ptr<Memory> OpenClBackend::allocate(std::size_t size) {
  return translating_errors(
      [&] { return std::make_shared<OpenClMemory>(cl::Buffer(context_, CL_MEM_READ_WRITE, size)); });
}

std::shared_ptr<Memory> OpenClBackend::allocate_pinned(std::size_t size) {
  return translating_errors([&] { return std::make_shared<MappedMemory>(context_, mapping_queue_, size); });
}

std::shared_ptr<Module> OpenClBackend::build(cl::Program program) {
  // The C call, because opencl.hpp asks for the log of every device of the context, built for or not.
  if (const cl_int status = clBuildProgram(program(), 1, &device_(), options_.text(), nullptr, nullptr)) {
    if (status != CL_BUILD_PROGRAM_FAILURE) throw_translated(cl::Error(status, "clBuildProgram"));
    throw DeviceFailed(fmt::format("the OpenCL compiler refused a kernel; update the driver. It said:\n{}",
                                   program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  return std::make_shared<OpenClModule>(std::move(program), is_pocl_);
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
