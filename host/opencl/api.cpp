#include "host/opencl/api.hpp"

#include <fmt/format.h>

#include <portakern/error.hpp>

namespace portakern::detail {

void throw_out_of_memory(const cl::Error& error) {
  throw OutOfMemory(
      fmt::format("the driver is out of memory ({} gave OpenCL error {}); free some, or set PORTAKERN_MEMORY_LIMIT",
                  error.what(), error.err()));
}

void throw_translated(const cl::Error& error) {
  const auto fault = fmt::format("{} gave OpenCL error {}", error.what(), error.err());
  switch (error.err()) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
      throw_out_of_memory(error);
    case CL_INVALID_WORK_GROUP_SIZE:
      throw DeviceFailed(fmt::format("the device cannot run groups of 256 work-items ({}); choose another", fault));
    default:
      throw DeviceFailed(fmt::format("the device failed ({}); check it with portakern-probe --self-test", fault));
  }
}

}  // namespace portakern::detail
