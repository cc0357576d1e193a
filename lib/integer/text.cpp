#include <algorithm>
#include <charconv>
#include <ostream>

#include <fmt/core.h>

#include <portakern/integer.hpp>

#include "host/arithmetic.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/decimal.hpp"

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
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  std::uint64_t value = 0;
  const bool is_word = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
  return is_word ? Integer(device, value) : detail::parse_decimal(device, digits);
}

}  // namespace

Integer::Integer(const Device& device, std::string_view text) : device_(device) {
  const Literal literal = scan(text);
  limbs_ = (literal.hex ? from_hex(device, literal.digits) : from_decimal(device, literal.digits)).limbs_;
  negative_ = literal.negative;
}

std::string Integer::to_string() const {
  const std::string_view minus = sign() < 0 ? "-" : "";
  if (limbs_.size() <= 2) {
    auto words = to_limbs();
    words.resize(2);
    return fmt::format("{}{}", minus, std::uint64_t{words[1]} << 32 | words[0]);
  }
  // The digits are the first decimals of (x + 1/2) / 10^digits. The half keeps small errors away from them.
  const auto digits = static_cast<std::size_t>(detail::log2_bound(*this) / detail::log2_of_ten * (1 + 1e-15)) + 1;
  detail::DecimalWriter writer(device_, minus, digits);
  const Integer fraction =
      (((abs(*this) << 1) + 1) << (32 * writer.fraction_limbs() - 1 - digits)) / pow(Integer(device_, 5), digits);
  std::string text = writer.write(fraction.limbs_);
  if (text[minus.size()] == '0')
    text.erase(minus.size(), 1);  // Just below a power of ten, the bound is one digit over.
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Integer& a) {
  return stream << ((stream.flags() & std::ios::hex) != 0 ? a.to_hex() : a.to_string());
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
