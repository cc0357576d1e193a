#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include <portakern/buffer.hpp>

namespace portakern::detail {

inline std::size_t size_of(const Region& region) { return region.memory ? region.size : 0; }

inline Region part_of(const Region& region, std::size_t offset, std::size_t size) {
  return View<std::byte>(region).subview(offset, size).region();
}

/// The bytes of a view or a span, so that one rule on overlaps serves both forms of every call.
struct Extent {
  Extent(const Region& region);
  template <class T>
  Extent(const View<T>& view) : Extent(view.region()) {}
  template <class T>
  Extent(std::span<T> values) : start(reinterpret_cast<std::uintptr_t>(values.data())), size(values.size_bytes()) {}

  const void* space = nullptr;
  std::uint64_t start = 0;
  std::size_t size = 0;
};

/// As far as two addresses can be from each other.
inline constexpr std::uint64_t far_apart = std::uint64_t{1} << 63;

/// The address of `to` less that of `from`, modulo 2^64; or far_apart, if they cannot overlap at all.
std::uint64_t distance_between(const Extent& from, const Extent& to);

/// An output may start where an input starts. This refuses any other overlap, and tells whether the call is in place.
bool check_overlap(const Extent& in, const Extent& out);

/// What describes the work, and each further output, overlaps none of `others` at all. `name` is for the message.
void check_apart(std::string_view name, const Extent& part, std::initializer_list<Extent> others);

void check_same_size(std::size_t in_bytes, std::size_t out_bytes);

/// For a call that turns bytes into as many, in either form.
template <class In, class Out>
void check_in_and_out(const In& in, const Out& out) {
  check_same_size(in.size(), out.size());
  check_overlap(in, out);
}

}  // namespace portakern::detail
