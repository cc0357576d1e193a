#include "host/opencl/backend.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include <fmt/format.h>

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

// A cl_kernel holds its arguments, so a launch has one to itself, and leaves it for a later launch.
class OpenClModule final : public Module {
 public:
  explicit OpenClModule(cl::Program program) : program_(std::move(program)) {}

  [[nodiscard]] const cl::Program& program() const { return program_; }

  template <class Use>
  void borrow_kernel(std::string_view name, const Use& use) {
    std::unique_lock lock(mutex_);
    const auto found = idle_kernels_.find(name);
    auto node = idle_kernels_.extract(found != idle_kernels_.end() ? found : create_kernel(std::string(name)));
    lock.unlock();
    use(node.mapped());
    lock.lock();
    idle_kernels_.insert(std::move(node));
  }

 private:
  using Kernels = std::multimap<std::string, cl::Kernel, std::less<>>;

  Kernels::iterator create_kernel(const std::string& name) {
    return idle_kernels_.emplace(name, cl::Kernel(program_, name.c_str()));
  }

  cl::Program program_;
  std::mutex mutex_;
  Kernels idle_kernels_;
};

struct OpenClEvent final : Event {
  cl::Event event;
};

const cl::Buffer& buffer_of(const Memory& memory) { return static_cast<const OpenClMemory&>(memory).buffer(); }

void set_arguments(cl::Kernel& kernel, std::span<const Argument> arguments) {
  cl_uint index = 0;
  for (const Argument& argument : arguments) {
    if (argument.value.empty()) {
      cl_mem handle = argument.memory != nullptr ? buffer_of(*argument.memory)() : nullptr;
      kernel.setArg(index++, sizeof(cl_mem), &handle);
    } else {
      kernel.setArg(index++, argument.value.size(), argument.value.data());
    }
  }
}

}  // namespace

OpenClBackend::OpenClBackend(const cl::CommandQueue& queue)
    : device_(queue.getInfo<CL_QUEUE_DEVICE>()),
      context_(queue.getInfo<CL_QUEUE_CONTEXT>()),
      options_(platform_of(device_).getInfo<CL_PLATFORM_NAME>() == pocl_platform_name),
      queues_{queue, cl::CommandQueue(context_, device_), cl::CommandQueue(context_, device_)} {}

std::shared_ptr<Memory> OpenClBackend::allocate(std::size_t size) {
  return translating_errors(
      [&] { return std::make_shared<OpenClMemory>(cl::Buffer(context_, CL_MEM_READ_WRITE, size)); });
}

std::shared_ptr<Memory> OpenClBackend::allocate_pinned(std::size_t size) {
  // Mapping waits for its queue, and this one is the soonest idle.
  return translating_errors([&] { return std::make_shared<MappedMemory>(context_, at(Queue::upload), size); });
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

void OpenClBackend::launch(Module& module, std::string_view kernel, std::size_t groups, unsigned group_size,
                           std::span<const Argument> arguments) {
  translating_errors([&] {
    static_cast<OpenClModule&>(module).borrow_kernel(kernel, [&](cl::Kernel& borrowed) {
      set_arguments(borrowed, arguments);
      at(Queue::compute).enqueueNDRangeKernel(borrowed, cl::NullRange, groups * group_size, group_size);
    });
  });
  clFlush(at(Queue::compute)());  // Unchecked: the launch is queued, so it must not be tried again. A wait checks.
}

void OpenClBackend::write(Queue queue, std::span<const std::byte> from, const Region& to) {
  translating_errors(
      [&] { at(queue).enqueueWriteBuffer(buffer_of(*to.memory), CL_FALSE, to.offset, to.size, from.data()); });
}

void OpenClBackend::read(Queue queue, const Region& from, std::span<std::byte> to) {
  translating_errors(
      [&] { at(queue).enqueueReadBuffer(buffer_of(*from.memory), CL_FALSE, from.offset, from.size, to.data()); });
}

void OpenClBackend::copy(const Region& from, const Region& to) {
  translating_errors([&] {
    at(Queue::compute)
        .enqueueCopyBuffer(buffer_of(*from.memory), buffer_of(*to.memory), from.offset, to.offset, to.size);
  });
}

void OpenClBackend::zero(const Region& region) {
  translating_errors([&] {
    at(Queue::compute).enqueueFillBuffer(buffer_of(*region.memory), cl_uchar{0}, region.offset, region.size);
  });
}

std::shared_ptr<Event> OpenClBackend::mark(Queue queue) {
  return translating_errors([&] {
    auto marker = std::make_shared<OpenClEvent>();
    at(queue).enqueueMarkerWithWaitList(nullptr, &marker->event);
    at(queue).flush();  // Neither polling nor another queue's wait submits the work.
    return marker;
  });
}

bool OpenClBackend::reached(const Event& event) {
  return translating_errors([&] {
    const cl::Event& marker = static_cast<const OpenClEvent&>(event).event;
    const cl_int status = marker.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw_translated(cl::Error(status, "queued work"));
    if (status != CL_COMPLETE) return false;
    marker.wait();  // Returns at once. The specification makes this, and not the query, a synchronisation point.
    return true;
  });
}

void OpenClBackend::hold(Queue queue, const Event& event) {
  const std::vector<cl::Event> events{static_cast<const OpenClEvent&>(event).event};
  translating_errors([&] { at(queue).enqueueBarrierWithWaitList(&events); });
}

void OpenClBackend::drain() noexcept {
  for (const cl::CommandQueue& queue : queues_) clFinish(queue());
}

}  // namespace portakern::detail
