#include "tools/common/text.hpp"

#include <charconv>
#include <utility>

#include <fmt/core.h>

namespace portakern::tools {
namespace {

bool remove_hex_prefix(std::string_view& text) {
  const bool found = text.starts_with("0x") || text.starts_with("0X");
  if (found) text.remove_prefix(2);
  return found;
}

[[noreturn]] void refuse_digit(char c, std::uint64_t position) {
  const auto byte = static_cast<unsigned char>(c);
  const std::string shown = byte >= ' ' && byte < 127 ? fmt::format("'{}'", c) : fmt::format("byte 0x{:02x}", byte);
  throw BadArgument(fmt::format("{} at position {} is not a hex digit", shown, position));
}

}  // namespace

void HexDecoder::add(std::string_view text, std::vector<std::uint8_t>& bytes) {
  for (const char& c : text) {
    ++position_;
    unsigned digit = 0;
    if (std::from_chars(&c, &c + 1, digit, 16).ec == std::errc()) {
      if (gap_position_ != 0) refuse_digit(' ', gap_position_);
      if (digits_++ % 2 != 0) bytes.push_back(static_cast<std::uint8_t>(last_digit_ << 4 | digit));
      last_digit_ = digit;
    } else if (trimmed({&c, 1}).empty()) {
      if (gap_position_ == 0 && (digits_ > 0 || has_prefix_)) gap_position_ = position_;
    } else if ((c == 'x' || c == 'X') && digits_ == 1 && last_digit_ == 0 && !has_prefix_ && gap_position_ == 0) {
      has_prefix_ = true;
      digits_ = 0;
    } else {
      refuse_digit(c, position_);
    }
  }
}

void HexDecoder::finish() {
  const std::uint64_t digits = std::exchange(*this, {}).digits_;
  if (digits % 2 != 0)
    throw BadArgument(fmt::format("the count of hex digits, {}, is odd; each byte takes two", digits));
}

std::vector<std::uint8_t> parse_hex(std::string_view text) {
  std::vector<std::uint8_t> bytes;
  HexDecoder decoder;
  decoder.add(text, bytes);
  decoder.finish();
  return bytes;
}

std::vector<std::uint8_t> parse_hex(std::string_view text, std::size_t size) {
  auto bytes = parse_hex(text);
  if (bytes.size() == size) return bytes;
  throw BadArgument(fmt::format("there are {} hex digits, and must be {}", 2 * bytes.size(), 2 * size));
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
