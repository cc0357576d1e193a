#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <portakern/buffer.hpp>

namespace portakern::detail {

inline std::size_t size_of(const Region& region) { return region.memory ? region.size : 0; }

inline Region part_of(const Region& region, std::size_t offset, std::size_t size) {
  return View<std::byte>(region).subview(offset, size).region();
}

enum class Overlap { none, same_start, partial };

Overlap overlap_of(const Region& a, const Region& b);

/// The address of `to` less that of `from`, modulo 2^64, if they can overlap at all.
std::optional<std::uint64_t> distance_between(const Region& from, const Region& to);

/// These refuse a partial overlap of an input and an output, and tell whether the call is in place.
bool check_overlap(const Region& in, const Region& out);
bool check_overlap(std::span<const std::byte> in, std::span<const std::byte> out);
template <class In, class Out>
bool check_overlap(const View<In>& in, const View<Out>& out) {
  return check_overlap(in.region(), out.region());
}
inline bool check_overlap(std::span<const std::uint8_t> in, std::span<const std::uint8_t> out) {
  return check_overlap(std::as_bytes(in), std::as_bytes(out));
}

void check_same_size(std::size_t in_bytes, std::size_t out_bytes);

/// For a call that turns bytes into as many, in either form.
template <class In, class Out>
void check_in_and_out(const In& in, const Out& out) {
  check_same_size(in.size(), out.size());
  check_overlap(in, out);
}

}  // namespace portakern::detail
