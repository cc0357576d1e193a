#pragma once

// Needs a library built with PORTAKERN_CUDA=ON.

#include <cstddef>

#include <portakern/device.hpp>

// As in <cuda_runtime_api.h>.
using cudaStream_t = struct CUstream_st*;

namespace portakern {

namespace detail {
Region wrap_cuda(const Device& device, const void* pointer, std::size_t size);
}

namespace cuda {

/// A Device whose calls go on `stream`, in order with the caller's own. The stream outlives the Device and its views.
/// The null stream is that of the current CUDA device. cudaStreamPerThread is no one stream, and is a BadArgument.
[[nodiscard]] Device adopt(cudaStream_t stream);

/// A view of `count` elements of the caller's device memory, with no copy. The memory outlives all work on the view.
template <class T>
[[nodiscard]] View<T> wrap(const Device& device, T* pointer, std::size_t count) {
  return View<std::byte>(detail::wrap_cuda(device, pointer, detail::bytes_of(count, sizeof(T)))).as<T>();
}

}  // namespace cuda
}  // namespace portakern
