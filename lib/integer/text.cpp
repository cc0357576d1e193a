#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include <portakern/integer.hpp>

#include "host/arithmetic.hpp"

namespace portakern {
namespace {

constexpr std::string_view blanks = " \t\r\n";

struct Literal {
  bool negative = false;
  bool hex = false;
  std::string digits;
};

bool is_digit(char c, bool hex) {
  return (c >= '0' && c <= '9') || (hex && ((c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F')));
}

[[noreturn]] void refuse_character(std::string_view text, std::size_t index, bool hex) {
  const std::string_view before = text.substr(0, index);
  const std::size_t column = index - (before.rfind('\n') + 1) + 1;
  const auto line = std::ranges::count(before, '\n') + 1;
  const auto byte = static_cast<unsigned char>(text[index]);
  throw BadArgument(
      fmt::format("{} at {}position {} is not a {} digit{}",
                  byte > ' ' && byte < 127 ? fmt::format("'{}'", text[index]) : fmt::format("byte 0x{:02x}", byte),
                  line > 1 ? fmt::format("line {}, ", line) : "", column, hex ? "hex" : "decimal",
                  !hex && is_digit(text[index], true) ? "; a hex number starts with 0x" : ""));
}

Literal scan(std::string_view text) {
  Literal literal;
  std::size_t index = std::min(text.find_first_not_of(blanks), text.size());
  literal.negative = text.substr(index).starts_with('-');
  if (literal.negative || text.substr(index).starts_with('+')) ++index;
  literal.hex = text.substr(index, 2) == "0x" || text.substr(index, 2) == "0X";
  if (literal.hex) index += 2;

  literal.digits.reserve(text.size() - index);
  for (; index < text.size(); ++index) {
    const char c = text[index];
    if (is_digit(c, literal.hex)) {
      literal.digits += c;
    } else if (c != '_' && blanks.find(c) == std::string_view::npos) {
      refuse_character(text, index, literal.hex);
    }
  }
  if (literal.digits.empty()) throw BadArgument("the number has no digits");
  return literal;
}

Integer from_hex(const Device& device, std::string_view digits) {
  std::vector<std::uint32_t> limbs(detail::divide_up(digits.size(), 8));
  for (std::uint32_t& limb : limbs) {
    const std::size_t count = std::min<std::size_t>(digits.size(), 8);
    std::from_chars(digits.data() + digits.size() - count, digits.data() + digits.size(), limb, 16);
    digits.remove_suffix(count);
  }
  return Integer::from_limbs(device, limbs);
}

Integer from_decimal(const Device& device, std::string_view digits) {
  std::uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
    throw LimitExceeded("a decimal number must be below 2^64; write a larger one in hex, after 0x");
  }
  return {device, value};
}

}  // namespace

Integer::Integer(const Device& device, std::string_view text) : device_(device) {
  const Literal literal = scan(text);
  limbs_ = (literal.hex ? from_hex(device, literal.digits) : from_decimal(device, literal.digits)).limbs_;
  negative_ = literal.negative;
}

std::string Integer::to_hex() const {
  const std::vector<std::uint32_t> words = to_limbs();
  if (words.empty()) return "0x0";
  std::string text = fmt::format("{}0x{:x}", negative_ ? "-" : "", words.back());
  std::size_t place = text.size() + 8 * (words.size() - 1);
  text.resize(place);
  for (std::uint32_t word : std::span(words).first(words.size() - 1)) {
    for (int digit = 0; digit < 8; ++digit, word >>= 4) text[--place] = "0123456789abcdef"[word & 15];
  }
  return text;
}

}  // namespace portakern
