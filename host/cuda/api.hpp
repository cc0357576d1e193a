#pragma once

#include <cuda_runtime_api.h>

namespace portakern::detail {

/// Throws the library's own error for CUDA's.
void check(cudaError_t status, const char* call);

/// Makes a device the thread's current one, and then gives the caller's back. A failure shows in the call it guards.
class CurrentDevice {
 public:
  explicit CurrentDevice(int ordinal) noexcept : ordinal_(ordinal) {
    cudaGetDevice(&previous_);
    if (previous_ != ordinal_) cudaSetDevice(ordinal_);
  }
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice() {
    if (previous_ != ordinal_) cudaSetDevice(previous_);
  }

 private:
  int ordinal_;
  int previous_ = 0;
};

}  // namespace portakern::detail
