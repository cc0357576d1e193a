#include "host/region.hpp"

#include <cstdint>
#include <limits>

#include <fmt/format.h>

#include "host/backend.hpp"

namespace portakern::detail {
namespace {

bool overlap(const Extent& a, const Extent& b) {
  const std::uint64_t distance = distance_between(a, b);
  return a.size > 0 && b.size > 0 && (distance < a.size || 0 - distance < b.size);
}

}  // namespace

std::size_t bytes_of(std::size_t count, std::size_t element_size) {
  if (element_size != 0 && count > std::numeric_limits<std::size_t>::max() / element_size) {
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

Extent::Extent(const Region& region) : size(size_of(region)) {
  if (!region.memory) return;
  space = region.memory->address().space;
  start = region.memory->address().start + region.offset;
}

std::uint64_t distance_between(const Extent& from, const Extent& to) {
  return from.space == to.space ? to.start - from.start : far_apart;
}

bool check_overlap(const Extent& in, const Extent& out) {
  if (!overlap(in, out)) return false;
  if (in.start == out.start) return true;
  throw BadArgument("the output overlaps an input in part; let both start at the same byte, or keep them apart");
}

void check_apart(std::string_view name, const Extent& part, std::initializer_list<Extent> others) {
  for (const Extent& other : others) {
    if (overlap(part, other))
      throw BadArgument(fmt::format("{} overlaps other memory of the call; keep them apart", name));
  }
}

void check_same_size(std::size_t in_bytes, std::size_t out_bytes) {
  if (in_bytes != out_bytes) {
    throw BadArgument(fmt::format("the input has {} bytes and the output {}; they must be equal", in_bytes, out_bytes));
  }
}

}  // namespace portakern::detail
