#pragma once

#include <array>
#include <cstring>

#include <portakern/messages.hpp>

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/hash/locate.cl"
}

namespace portakern::detail {

/// With `takes_bits`, a message may end within a byte.
core::HashLayout layout_of(const Messages::Parts& messages, bool takes_bits);

/// Throws for a bad item.
[[noreturn]] void refuse_message(const core::HashLayout& layout, std::size_t index);

/// Finds each message in host memory, whatever their shape.
class HostMessageReader {
 public:
  HostMessageReader(const HostMessages::Parts& messages, bool takes_bits);

  [[nodiscard]] const core::HashLayout& layout() const { return layout_; }
  [[nodiscard]] bool is_list() const { return !messages_.list.empty(); }
  [[nodiscard]] bool is_records() const { return !is_list() && layout_.offset_words == 0; }
  [[nodiscard]] bool is_null(std::size_t index) const {
    return core::is_null(&layout_, messages_.validity.data(), index);
  }

  /// Throws BadArgument for a bad item, for which the calls below must not be made.
  void check(std::size_t index) const {
    core::HashLayout layout = layout_;
    if (is_list()) layout.longest = messages_.list[index].size();
    const std::uint64_t bits = layout.has_bit_lengths != 0 ? messages_.bit_lengths[index] : 0;
    if (core::hash_job_for(&layout, index, offset(index), offset(index + 1), bits, is_null(index)).index != index)
      refuse_message(layout_, index);
  }

  [[nodiscard]] std::uint64_t offset(std::size_t index) const {
    if (layout_.offset_words == 0) return index * layout_.stride;
    std::array<std::uint32_t, 2> words{};
    for (std::size_t i = 0; i < layout_.offset_words; ++i) {
      std::memcpy(&words.at(i), &messages_.offsets[4 * (index * layout_.offset_words + i)], 4);
    }
    return std::uint64_t{words[1]} << 32 | words[0];
  }

  /// A null may have bytes too.
  [[nodiscard]] std::span<const std::uint8_t> bytes_of(std::size_t index) const {
    if (is_list()) return messages_.list[index];
    return messages_.bytes.subspan(offset(index), is_records() ? layout_.longest : offset(index + 1) - offset(index));
  }

  [[nodiscard]] std::uint64_t bits_of(std::size_t index) const {
    return layout_.has_bit_lengths != 0 ? messages_.bit_lengths[index] : 8 * bytes_of(index).size();
  }

 private:
  const HostMessages::Parts& messages_;
  core::HashLayout layout_;
};

}  // namespace portakern::detail
