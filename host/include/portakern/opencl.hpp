#pragma once

#include <cstddef>
#include <type_traits>

#include <portakern/device.hpp>

// As in <CL/cl.h>, which is left for the caller to include with the caller's own settings.
using cl_command_queue = struct _cl_command_queue*;  // NOLINT(bugprone-reserved-identifier)
using cl_event = struct _cl_event*;                  // NOLINT(bugprone-reserved-identifier)
using cl_mem = struct _cl_mem*;                      // NOLINT(bugprone-reserved-identifier)

namespace portakern {

namespace detail {
Region wrap_opencl(const Device& device, cl_mem buffer, bool writable);
cl_mem opencl_buffer_of(const Region& region);
}  // namespace detail

namespace opencl {

/// A Device whose calls go on `queue`, in order with the caller's own. The queue is retained while it is in use.
/// Queues of one cl_context and device share their views and keys. Throws BadArgument for an out-of-order queue.
[[nodiscard]] Device adopt(cl_command_queue queue);

/// A view of all of `buffer`, with no copy. The buffer is retained while it is in use, and belongs to the context of
/// the adopted queue. Kernels must be able to read it and, unless T is const, to write it.
template <class T>
[[nodiscard]] View<T> wrap(const Device& device, cl_mem buffer) {
  return View<std::byte>(detail::wrap_opencl(device, buffer, !std::is_const_v<T>)).as<T>();
}

// The handles below are the library's: each holds while its object lives. One of the CUDA back end is a BadArgument.

/// Your own commands on it run in order with the library's. clGetCommandQueueInfo gives its context and device.
[[nodiscard]] cl_command_queue queue_of(const Device& device);
/// Null for a default Event.
[[nodiscard]] cl_event event_of(const Event& event);

struct BufferRange {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;  ///< In bytes, as is the size.
  std::size_t size = 0;
};

/// Where a view lies. Use it on the queue of the Device that made the view, or after an Event that was recorded there
/// since. If your queue is no Device's, keep the view until your commands have ended.
template <class T>
[[nodiscard]] BufferRange buffer_of(const View<T>& view) {
  return {detail::opencl_buffer_of(view.region()), view.region().offset, view.size_bytes()};
}

}  // namespace opencl
}  // namespace portakern
