#pragma once

#include <cstddef>
#include <span>

#include <portakern/buffer.hpp>

namespace portakern::detail {

inline std::size_t size_of(const Region& region) { return region.memory ? region.size : 0; }

inline Region part_of(const Region& region, std::size_t offset, std::size_t size) {
  return View<std::byte>(region).subview(offset, size).region();
}

enum class Overlap { none, same_start, partial };

Overlap overlap_of(const Region& a, const Region& b);

/// These refuse a partial overlap of an input and an output, and tell whether the call is in place.
bool check_overlap(const Region& in, const Region& out);
bool check_overlap(std::span<const std::byte> in, std::span<const std::byte> out);

void check_same_size(std::size_t in_bytes, std::size_t out_bytes);

}  // namespace portakern::detail
