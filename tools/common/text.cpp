#include "tools/common/text.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

namespace portakern::tools {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool remove_hex_prefix(std::string_view& text) {
  const bool found = text.starts_with("0x") || text.starts_with("0X");
  if (found) text.remove_prefix(2);
  return found;
}

std::string describe(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= ' ' && byte < 127 ? fmt::format("'{}'", c) : fmt::format("byte 0x{:02x}", byte);
}

}  // namespace

std::vector<std::uint8_t> parse_hex(std::string_view text) {
  std::string_view digits = trimmed(text);
  remove_hex_prefix(digits);
  std::vector<std::uint8_t> bytes((digits.size() + 1) / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::string_view pair = digits.substr(2 * i, 2);
    const char* const end = std::from_chars(pair.data(), pair.data() + pair.size(), bytes[i], 16).ptr;
    if (end != pair.data() + pair.size()) {
      throw BadArgument(fmt::format("{} at position {} is not a hex digit", describe(*end), end - text.data() + 1));
    }
  }
  if (digits.size() % 2 != 0) {
    throw BadArgument(fmt::format("the count of hex digits, {}, is odd; each byte takes two", digits.size()));
  }
  return bytes;
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
  std::string text(2 * bytes.size(), '0');
  for (std::size_t i = 0; i < text.size(); ++i) text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15];
  return text;
}

std::uint64_t parse_count(std::string_view text) {
  std::string_view digits = trimmed(text);
  const int base = remove_hex_prefix(digits) ? 16 : 10;
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    throw BadArgument(fmt::format("'{}' is not a whole number from 0 to 2^64 - 1", text));
  }
  return value;
}

}  // namespace portakern::tools
