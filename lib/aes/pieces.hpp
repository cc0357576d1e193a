#pragma once

// For the classes that take a message in pieces, on views or on host spans.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <portakern/device.hpp>

namespace portakern::detail {

using HostIn = std::span<const std::uint8_t>;
using HostOut = std::span<std::uint8_t>;
using DeviceIn = View<const std::uint8_t>;
using DeviceOut = View<std::uint8_t>;

/// With these, one text serves both forms.
template <class T>
std::span<T> part(std::span<T> bytes, std::size_t offset, std::size_t size) {
  return bytes.subspan(offset, size);
}
template <class T>
View<T> part(const View<T>& bytes, std::size_t offset, std::size_t size) {
  return bytes.subview(offset, size);
}
inline std::vector<std::uint8_t> fetch(const Device& /*device*/, HostIn bytes) { return {bytes.begin(), bytes.end()}; }
inline std::vector<std::uint8_t> fetch(const Device& device, const DeviceIn& bytes) { return device.download(bytes); }

inline void check_room(std::size_t needed, std::size_t size) {
  if (size < needed) throw BadArgument(fmt::format("the output has {} bytes, and needs {} or more", size, needed));
}

template <class State>
State& still_open(const std::unique_ptr<State>& state) {
  if (state) return *state;
  throw BadArgument(
      "the stream has ended, has been moved from, or is not at this step; for a new message, make a new one");
}

}  // namespace portakern::detail
