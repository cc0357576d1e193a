#pragma once

// Needs a library built with PORTAKERN_CUDA=ON.

#include <cstddef>
#include <memory>

#include <portakern/device.hpp>

// As in <cuda_runtime_api.h>.
using cudaEvent_t = struct CUevent_st*;
using cudaStream_t = struct CUstream_st*;

namespace portakern {

namespace detail {
Region wrap_cuda(const Device& device, const void* pointer, std::size_t size, std::shared_ptr<const void> owner);
void* cuda_pointer_of(const Region& region);
}  // namespace detail

namespace cuda {

/// A Device whose calls go on `stream`, in order with the caller's own. The stream outlives the Device and its views.
/// The null stream is that of the current CUDA device. cudaStreamPerThread is no one stream, and is a BadArgument.
/// All adopted streams of one card share their views and keys.
[[nodiscard]] Device adopt(cudaStream_t stream);

/// A view of `count` elements of the caller's device memory, with no copy. `owner` is held until the last view is gone
/// and the work on it has ended. Then the Device's next wait lets go of it, if no earlier call has.
template <class T>
[[nodiscard]] View<T> wrap(const Device& device, T* pointer, std::size_t count,
                           const std::shared_ptr<const void>& owner) {
  const std::size_t size = detail::bytes_of(count, sizeof(T));
  return View<std::byte>(detail::wrap_cuda(device, pointer, size, owner)).as<T>();
}

/// The same for memory that outlives all work on the view.
template <class T>
[[nodiscard]] View<T> wrap(const Device& device, T* pointer, std::size_t count) {
  return wrap(device, pointer, count, nullptr);
}

/// These hold the Device's later work until your event is done, or all that your stream on its card holds now. The host
/// does not wait.
void wait_for_event(const Device& device, cudaEvent_t event);
void wait_for_stream(const Device& device, cudaStream_t stream);
/// Waits for every stream of the card, as cudaFree does. Call it before you drop a view that unknown streams may use.
void finish_all_streams(const Device& device);

// The handles below are the library's: each holds while its object lives. One of the OpenCL back end is a BadArgument.

/// Your own work on it runs in order with the library's.
[[nodiscard]] cudaStream_t stream_of(const Device& device);
/// Null for a default Event.
[[nodiscard]] cudaEvent_t event_of(const Event& event);

/// A view's first element. Use it on the stream of the Device that made the view, or after an Event that was recorded
/// there since. If your stream is no Device's, keep the view until your work has ended.
template <class T>
[[nodiscard]] T* pointer_of(const View<T>& view) {
  return static_cast<T*>(detail::cuda_pointer_of(view.region()));
}

}  // namespace cuda
}  // namespace portakern
