#include "host/cuda/api.hpp"

#include <map>
#include <mutex>

#include <cuda.h>
#include <fmt/format.h>

#include <portakern/error.hpp>

namespace portakern::detail {
namespace {

// Found through the runtime, so that nothing links the driver.
template <class Function>
Function* driver_function(const char* name) {
  constexpr unsigned version = 12000;
  void* found = nullptr;
  cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault);
  return reinterpret_cast<Function*>(found);
}

// Never destroyed, since memory may be freed while the program ends.
struct Contexts {
  decltype(cuDevicePrimaryCtxRetain)* retain =
      driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(cuCtxPushCurrent)* push = driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent");
  decltype(cuCtxPopCurrent)* pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent");
  std::mutex mutex;
  std::map<int, CUcontext> primary;
};

Contexts& contexts() {
  static auto* const one = new Contexts;
  return *one;
}

}  // namespace

CurrentDevice::CurrentDevice(int ordinal) noexcept {
  int current = 0;
  if (cudaGetDevice(&current) != cudaSuccess || current == ordinal) return;  // It opens no context.
  Contexts& all = contexts();
  if (all.pop == nullptr) return;
  const std::lock_guard lock(all.mutex);
  CUcontext& context = all.primary[ordinal];
  has_pushed_ =
      (context != nullptr || all.retain(&context, ordinal) == CUDA_SUCCESS) && all.push(context) == CUDA_SUCCESS;
}

CurrentDevice::~CurrentDevice() {
  CUcontext ours = nullptr;
  if (has_pushed_) contexts().pop(&ours);
}

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the caller's own next check would find our error.
  const auto fault = fmt::format("{}: {}", call, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(fmt::format("the driver is out of memory ({}); free some, or set PORTAKERN_MEMORY_LIMIT", fault));
  }
  throw DeviceFailed(fmt::format("the device failed ({}); check it with portakern-probe --self-test", fault));
}

}  // namespace portakern::detail
