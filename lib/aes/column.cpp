#include "lib/aes/column.hpp"

#include <array>

#include <fmt/format.h>

#include "lib/aes/random.hpp"

namespace portakern::detail {

static_assert(sealed_value_overhead == core::gcm_value_framing);

core::AesCounter draw_first_iv() {
  std::array<std::uint32_t, 3> words{};
  draw_random(words);
  return {words[0], std::uint64_t{words[1]} << 32 | words[2]};
}

void check_column_counts(std::size_t values, std::size_t aad, std::size_t offsets, std::size_t statuses) {
  check_gcm_counts(values, statuses);
  if (aad != values) {
    throw BadArgument(
        fmt::format("there is associated data for {} of {} values; give some for each, or bytes for all", aad, values));
  }
  if (offsets != values + 1)
    throw BadArgument(fmt::format("the output has {} offsets, but {} values take {}", offsets, values, values + 1));
}

void check_column_room(std::size_t needed, std::size_t size, std::uint64_t greatest_offset) {
  if (needed > size) throw BadArgument(fmt::format("the output has {} bytes, and needs {}", size, needed));
  if (needed > greatest_offset)
    throw LimitExceeded(fmt::format("the output needs {} bytes, which is too many for offsets of 32 bits", needed));
}

void refuse_column_value(GcmStatus status, std::size_t index) {
  if (status == GcmStatus::bad_message) {
    throw BadArgument(fmt::format(
        "value {} is bad: its offsets or its associated data's go backwards or past the end, it is longer than "
        "`longest`, or the output or its type of offset has no room for it",
        index));
  }
  throw AuthenticationFailed(fmt::format(
      "wrong tag in value {}: the key or the associated data is wrong, or the value is damaged or cut", index));
}

}  // namespace portakern::detail
