#include "host/opencl/driver.hpp"

#include <fmt/format.h>

#include <portakern/error.hpp>

#include "host/opencl/vendors.hpp"
#include "host/traits.hpp"

namespace portakern::detail {
namespace {

// A queue of the caller's may have no profiling, and a short launch shows only its overhead.
void read_speed(const Driver::Command& launch) {
  constexpr cl_ulong fewest_nanoseconds = 2'000'000;
  cl_ulong start = 0;
  cl_ulong end = 0;
  if (clGetEventProfilingInfo(launch.event(), CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr) != 0 ||
      clGetEventProfilingInfo(launch.event(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) != 0) {
    return;
  }
  if (end >= start + fewest_nanoseconds) *launch.speed = launch.operations * 1e9 / static_cast<double>(end - start);
}

}  // namespace

cl::Platform platform_of(const cl::Device& device) {
  cl_platform_id platform = nullptr;
  device.getInfo(CL_DEVICE_PLATFORM, &platform);
  return cl::Platform(platform);
}

Quirks::Quirks(const cl::Device& device)
    : is_pocl(platform_of(device).getInfo<CL_PLATFORM_NAME>() == pocl_platform_name),
      is_nvidia(has_extension(device, "cl_nv_device_attribute_query")),
      is_intel_gpu(device.getInfo<CL_DEVICE_VENDOR_ID>() == intel_vendor &&
                   device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_GPU) {
  // Without it, a card with memory of its own keeps the buffer there, and maps a copy.
  constexpr cl_mem_flags force_host_memory_intel = 1 << 20;
  if (has_extension(device, "cl_intel_mem_force_host_memory")) pinned_flags |= force_host_memory_intel;
}

void Driver::follow(const cl::CommandQueue& queue, Command command) {
  if (!follows_commands()) return;
  const std::lock_guard lock(mutex_);
  auto& commands = unfinished_[queue()];
  retire(commands);
  commands.push_back(std::move(command));
}

void Driver::note(cl_int status) {
  if (status < 0) fault_ = status;
}

void Driver::check() {
  std::unique_lock lock(mutex_);
  for (auto& [queue, commands] : unfinished_) retire(commands);
  std::erase_if(unfinished_, [](const auto& entry) { return entry.second.empty(); });
  lock.unlock();
  if (fault_ == CL_SUCCESS) return;
  throw DeviceFailed(
      fmt::format("the device failed (queued work gave OpenCL error {}); check it with portakern-probe --self-test",
                  fault_.load()));
}

void Driver::retire(std::deque<Command>& commands) {
  for (; !commands.empty(); commands.pop_front()) {
    const Command& oldest = commands.front();
    cl_int status = CL_COMPLETE;
    note(clGetEventInfo(oldest.event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    if (status > CL_COMPLETE) return;
    note(status);
    if (status == CL_COMPLETE && oldest.speed) read_speed(oldest);
  }
}

}  // namespace portakern::detail
