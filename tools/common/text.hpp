#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/error.hpp>

#include "host/text.hpp"

namespace portakern::tools {

using detail::lower_case;
using detail::trimmed;

/// Hex in any letter case, with or without 0x and surrounding blanks, given in pieces. Throws BadArgument.
class HexDecoder {
 public:
  void add(std::string_view text, std::vector<std::uint8_t>& bytes);
  /// Ends the text. Another may follow.
  void finish();

 private:
  std::uint64_t position_ = 0;
  std::uint64_t digits_ = 0;
  std::uint64_t gap_position_ = 0;  // Of the first blank after the digits began.
  unsigned last_digit_ = 0;
  bool has_prefix_ = false;
};

/// The same for a whole text, and for one that must have `size` bytes.
std::vector<std::uint8_t> parse_hex(std::string_view text);
std::vector<std::uint8_t> parse_hex(std::string_view text, std::size_t size);
std::string to_hex(std::span<const std::uint8_t> bytes);

/// A whole number below 2^64, in decimal or after 0x in hex. Throws BadArgument.
std::uint64_t parse_count(std::string_view text);

/// Runs `parse`, and puts the input's origin, such as an option's name, before the message of its BadArgument. The
/// origin is text, or a function that makes it.
template <class Origin, class Parse>
auto naming(const Origin& origin, const Parse& parse) {
  try {
    return parse();
  } catch (const BadArgument& error) {
    if constexpr (std::invocable<Origin>) {
      throw BadArgument(origin() + ": " + error.what());
    } else {
      throw BadArgument(std::string(origin) + ": " + error.what());
    }
  }
}

}  // namespace portakern::tools
