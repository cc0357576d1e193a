#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/error.hpp>

namespace portakern::tools {

/// Hex in any letter case, with or without 0x and surrounding blanks. Throws BadArgument.
std::vector<std::uint8_t> parse_hex(std::string_view text);
std::string to_hex(std::span<const std::uint8_t> bytes);

/// A whole number below 2^64, in decimal or after 0x in hex. Throws BadArgument.
std::uint64_t parse_count(std::string_view text);

/// Runs `parse`, and puts the input's origin, such as an option's name, before the message of its BadArgument.
template <class Parse>
auto naming(std::string_view origin, const Parse& parse) {
  try {
    return parse();
  } catch (const BadArgument& error) {
    throw BadArgument(std::string(origin) + ": " + error.what());
  }
}

}  // namespace portakern::tools
