#include "host/cuda/api.hpp"

#include <fmt/format.h>

#include <portakern/error.hpp>

namespace portakern::detail {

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
