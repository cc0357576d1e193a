#include "tools/common/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include <portakern/short_integer.hpp>

namespace portakern::tools {
namespace {

constexpr std::string_view blanks = " \t\r\n";

// A slip in hex is a stray letter or two, where base64 has them in most places.
bool looks_like_base64(std::string_view text) {
  const auto is_base64 = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+/-_=\r\n").find(static_cast<char>(c)) != std::string_view::npos;
  };
  const auto strays = std::ranges::count_if(text, [](unsigned char c) { return std::isxdigit(c) == 0; });
  return text.size() >= 16 && std::ranges::all_of(text, is_base64) && 4 * strays > std::ssize(text);
}

[[noreturn]] void refuse_digit(char c, std::uint64_t position) {
  const auto byte = static_cast<unsigned char>(c);
  const std::string shown = byte >= ' ' && byte < 127 ? fmt::format("'{}'", c) : fmt::format("byte 0x{:02x}", byte);
  throw BadArgument(fmt::format("{} at position {} is not a hex digit", c == '\t' ? "a tab" : shown, position));
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

void HexDecoder::add(std::string_view text, std::vector<std::uint8_t>& bytes) {
  for (const char& c : text) {
    ++position_;
    unsigned digit = 0;
    if (std::from_chars(&c, &c + 1, digit, 16).ec == std::errc()) {
      if (gap_position_ != 0) refuse_digit(gap_start_, gap_position_);
      if (digits_++ % 2 != 0) bytes.push_back(static_cast<std::uint8_t>(last_digit_ << 4 | digit));
      last_digit_ = digit;
    } else if (gaps_ == Gaps::skipped && digits_ > 0 && digits_ % 2 == 0 && (c == ':' || trimmed({&c, 1}).empty())) {
      continue;
    } else if (trimmed({&c, 1}).empty()) {
      if (gap_position_ == 0 && (digits_ > 0 || has_prefix_)) {
        gap_position_ = position_;
        gap_start_ = c;
      }
    } else if ((c == 'x' || c == 'X') && digits_ == 1 && last_digit_ == 0 && !has_prefix_ && gap_position_ == 0) {
      has_prefix_ = true;
      digits_ = 0;
    } else {
      refuse_digit(c, position_);
    }
  }
}

void HexDecoder::finish() {
  const std::uint64_t digits = std::exchange(*this, HexDecoder(gaps_)).digits_;
  if (digits % 2 != 0)
    throw BadArgument(fmt::format("the count of hex digits, {}, is odd; each byte takes two", digits));
}

std::vector<std::uint8_t> parse_hex(std::string_view text) {
  if (looks_like_base64(trimmed(text))) {
    throw BadArgument("this looks like base64, and must be hex; `base64 -d | od -An -v -tx1` converts it");
  }
  std::vector<std::uint8_t> bytes;
  HexDecoder decoder(HexDecoder::Gaps::skipped);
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
  write_hex(bytes, text.data());
  return text;
}

void write_hex(std::span<const std::uint8_t> bytes, char* text) {
  // With no table, so that the compiler takes many bytes at once.
  const auto digit = [](int value) { return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10)); };
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::uint8_t byte = bytes[i];
    text[2 * i] = digit(byte >> 4);
    text[2 * i + 1] = digit(byte & 15);
  }
}

std::uint64_t parse_count(std::string_view text) {
  const std::string refusal = fmt::format("'{}' is no count", text);
  auto number = naming(refusal, [&] { return ShortInteger::parse(text); });
  if (!number || number->negative || number->limbs.size() > 2) {
    throw BadArgument(refusal + ": give a whole number from 0 to 2^64 - 1");
  }
  number->limbs.resize(2);
  return std::uint64_t{number->limbs[1]} << 32 | number->limbs[0];
}

}  // namespace portakern::tools
