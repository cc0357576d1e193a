#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "lib/messages/layout.hpp"

namespace portakern {

using namespace detail;

namespace {

void check_bit_lengths(std::size_t lengths, std::size_t messages) {
  if (lengths != messages) {
    throw BadArgument(fmt::format("there are {} bit lengths for {} messages; give one for each", lengths, messages));
  }
}

void check_validity(std::size_t bytes, std::size_t offset, std::size_t messages) {
  if (bytes > 0 && (offset > 8 * bytes || messages > 8 * bytes - offset)) {
    throw BadArgument(
        fmt::format("the validity bits have {} bytes, too few for {} messages from bit {}", bytes, messages, offset));
  }
}

template <class Parts>
core::HashLayout layout_from(const Parts& messages, std::uint64_t base, bool takes_bits) {
  const MessageShape& shape = messages.shape;
  // Read without its sign, a negative offset is past this.
  const std::uint64_t greatest = shape.signed_offsets && shape.offset_size == 4
                                     ? std::numeric_limits<std::int32_t>::max()
                                     : std::numeric_limits<std::int64_t>::max();
  return {.count = shape.count,
          .stride = shape.stride,
          .longest = std::min(shape.longest, messages.bytes.size()),
          .base = base,
          .last_offset = std::min(base + messages.bytes.size(), greatest),
          .first_validity_bit = shape.first_validity_bit,
          .offset_words = static_cast<std::uint32_t>(shape.offset_size / 4),
          .has_bit_lengths = messages.bit_lengths.empty() ? 0U : 1U,
          .whole_bytes_only = takes_bits ? 0U : 1U,
          .has_validity = messages.validity.empty() ? 0U : 1U};
}

}  // namespace

MessageShape detail::shape_of_records(std::size_t bytes, std::size_t count, std::size_t size, std::size_t stride) {
  if (count > 0 && (size > bytes || (stride > 0 && count - 1 > (bytes - size) / stride))) {
    throw BadArgument(
        fmt::format("{} records of {} bytes, {} apart, pass the end of {} bytes", count, size, stride, bytes));
  }
  return {count, size, stride};
}

MessageShape detail::shape_of_column(std::size_t offsets, std::size_t offset_size, bool signed_offsets,
                                     std::size_t longest) {
  return {std::max<std::size_t>(offsets, 1) - 1, longest, 0, offset_size, signed_offsets};
}

Messages Messages::with_bit_lengths(const View<const std::uint64_t>& bits) const {
  check_bit_lengths(bits.size(), count());
  Messages cut = *this;
  cut.parts_.bit_lengths = bits;
  return cut;
}

HostMessages HostMessages::with_bit_lengths(std::span<const std::uint64_t> bits) const {
  check_bit_lengths(bits.size(), count());
  HostMessages cut = *this;
  cut.parts_.bit_lengths = bits;
  return cut;
}

Messages Messages::with_validity(const View<const std::uint8_t>& bits, std::size_t offset) const {
  check_validity(bits.size(), offset, count());
  Messages nullable = *this;
  nullable.parts_.validity = bits;
  nullable.parts_.shape.first_validity_bit = offset;
  return nullable;
}

HostMessages HostMessages::with_validity(std::span<const std::uint8_t> bits, std::size_t offset) const {
  check_validity(bits.size(), offset, count());
  HostMessages nullable = *this;
  nullable.parts_.validity = bits;
  nullable.parts_.shape.first_validity_bit = offset;
  return nullable;
}

core::HashLayout detail::layout_of(const Messages::Parts& messages, bool takes_bits) {
  return layout_from(messages, messages.base, takes_bits);
}

HostMessageReader::HostMessageReader(const HostMessages::Parts& messages, bool takes_bits)
    : messages_(messages), layout_(layout_from(messages, 0, takes_bits)) {}

void detail::refuse_message(const core::HashLayout& layout, std::size_t index) {
  std::string causes;
  if (layout.offset_words != 0) {
    causes = fmt::format("its offsets go backwards or past the end, which is at {}", layout.last_offset);
    if (layout.longest < layout.last_offset) causes += fmt::format(", or it has more than {} bytes", layout.longest);
  }
  if (layout.has_bit_lengths != 0) {
    causes += fmt::format("{}its bit length is more than its bytes hold", causes.empty() ? "" : ", or ");
    if (layout.whole_bytes_only != 0) causes += ", or no multiple of 8, as this hash needs";
  }
  throw BadArgument(fmt::format("item {} of the batch is bad: {}", index, causes));
}

}  // namespace portakern
