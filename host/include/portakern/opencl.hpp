#pragma once

#include <type_traits>

#include <portakern/device.hpp>

// As in <CL/cl.h>, which is left for the caller to include with the caller's own settings.
using cl_command_queue = struct _cl_command_queue*;  // NOLINT(bugprone-reserved-identifier)
using cl_mem = struct _cl_mem*;                      // NOLINT(bugprone-reserved-identifier)

namespace portakern {

namespace detail {
Region wrap_opencl(const Device& device, cl_mem buffer, bool writable);
}

namespace opencl {

/// A Device whose calls go on `queue`, in order with the caller's own. The queue is retained while it is in use.
/// Throws BadArgument for an out-of-order queue.
[[nodiscard]] Device adopt(cl_command_queue queue);

/// A view of all of `buffer`, with no copy. The buffer is retained while it is in use, and belongs to the context of
/// the adopted queue. Kernels must be able to read it and, unless T is const, to write it.
template <class T>
[[nodiscard]] View<T> wrap(const Device& device, cl_mem buffer) {
  return View<std::byte>(detail::wrap_opencl(device, buffer, !std::is_const_v<T>)).as<T>();
}

}  // namespace opencl
}  // namespace portakern
