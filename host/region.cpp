#include "host/region.hpp"

#include <cstdint>
#include <limits>

#include <fmt/format.h>

#include "host/backend.hpp"

namespace portakern::detail {
namespace {

// Of two ranges, where b starts `distance` after a, modulo 2^64.
Overlap overlap_at(std::uint64_t distance, std::size_t a_size, std::size_t b_size) {
  if (a_size == 0 || b_size == 0 || (distance >= a_size && 0 - distance >= b_size)) return Overlap::none;
  return distance == 0 ? Overlap::same_start : Overlap::partial;
}

bool refuse_partial(Overlap overlap) {
  if (overlap == Overlap::partial) {
    throw BadArgument("the output overlaps an input in part; let both start at the same byte, or keep them apart");
  }
  return overlap == Overlap::same_start;
}

}  // namespace

std::size_t bytes_of(std::size_t count, std::size_t element_size) {
  if (count > std::numeric_limits<std::size_t>::max() / element_size) {
    throw LimitExceeded(fmt::format("{} elements of {} bytes are more than 2^64 bytes", count, element_size));
  }
  return count * element_size;
}

void check_subview(std::size_t offset, std::size_t count, std::size_t size) {
  if (offset > size || count > size - offset) {
    throw BadArgument(fmt::format("{} elements at offset {} pass the end of a view of {}", count, offset, size));
  }
}

void check_cast(const Region& region, std::size_t element_size, std::size_t alignment) {
  if (size_of(region) % element_size != 0 || region.offset % alignment != 0) {
    throw BadArgument(fmt::format("{} bytes at offset {} are no whole elements of {} bytes aligned to {}",
                                  size_of(region), region.offset, element_size, alignment));
  }
}

std::optional<std::uint64_t> distance_between(const Region& from, const Region& to) {
  if (!from.memory || !to.memory || from.memory->address().space != to.memory->address().space) return std::nullopt;
  return to.memory->address().start + to.offset - from.memory->address().start - from.offset;
}

Overlap overlap_of(const Region& a, const Region& b) {
  const auto distance = distance_between(a, b);
  return distance ? overlap_at(*distance, a.size, b.size) : Overlap::none;
}

bool check_overlap(const Region& in, const Region& out) { return refuse_partial(overlap_of(in, out)); }

bool check_overlap(std::span<const std::byte> in, std::span<const std::byte> out) {
  const std::uint64_t distance =
      reinterpret_cast<std::uintptr_t>(out.data()) - reinterpret_cast<std::uintptr_t>(in.data());
  return refuse_partial(overlap_at(distance, in.size(), out.size()));
}

void check_same_size(std::size_t in_bytes, std::size_t out_bytes) {
  if (in_bytes != out_bytes) {
    throw BadArgument(fmt::format("the input has {} bytes and the output {}; they must be equal", in_bytes, out_bytes));
  }
}

}  // namespace portakern::detail
