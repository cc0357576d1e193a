#pragma once

// Secrets in host memory. Runtime::allocate takes those on a device.

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace portakern::detail {

/// Through a volatile pointer, since a compiler drops plain stores to an object that is about to die.
template <class T, std::size_t extent>
void wipe(std::span<T, extent> values) noexcept {
  static void* (*const volatile fill)(void*, int, std::size_t) = std::memset;
  if (!values.empty()) fill(values.data(), 0, values.size_bytes());
}

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class Other>
  WipingAllocator(const WipingAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* values, std::size_t count) {
    wipe(std::span(values, count));
    std::allocator<T>().deallocate(values, count);
  }
  friend bool operator==(const WipingAllocator&, const WipingAllocator&) = default;
};

/// A vector that leaves nothing behind, also where it grows.
template <class T>
using Wiped = std::vector<T, WipingAllocator<T>>;

}  // namespace portakern::detail
