#pragma once

#include <cuda_runtime_api.h>

namespace portakern::detail {

/// Throws the library's own error for CUDA's.
void check(cudaError_t status, const char* call);

/// Makes a device the thread's current one, and then gives the caller's back. A failure shows in the call it guards.
///
/// Every call that may need a context has one: without it the runtime opens one on card 0, and so does cudaSetDevice
/// when it goes back there.
class CurrentDevice {
 public:
  explicit CurrentDevice(int ordinal) noexcept;
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice();

 private:
  bool has_pushed_ = false;
};

}  // namespace portakern::detail
