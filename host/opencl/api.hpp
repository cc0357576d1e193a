#pragma once

// The only place that includes opencl.hpp. Its namespace is renamed: otherwise the linker would merge its inline
// functions with those of a caller's copy that has other settings.

#define CL_TARGET_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#define cl portakern_cl
#include <CL/opencl.hpp>
#undef cl

namespace portakern::detail {

namespace cl = ::portakern_cl;

/// Throws the library's own error for OpenCL's.
[[noreturn]] void throw_translated(const cl::Error& error);

[[noreturn]] void throw_out_of_memory(const cl::Error& error);

template <class Call>
auto translating_errors(const Call& call) {
  try {
    return call();
  } catch (const cl::Error& error) {
    throw_translated(error);
  }
}

}  // namespace portakern::detail
