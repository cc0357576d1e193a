#include "lib/integer/literal.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include <portakern/error.hpp>

#include "host/arithmetic.hpp"

namespace portakern::detail {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t group_digits = 9;
constexpr std::uint64_t group_base = 1'000'000'000;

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

std::vector<std::uint32_t> limbs_of_hex(std::string_view digits) {
  std::vector<std::uint32_t> limbs(divide_up(digits.size(), 8));
  for (std::uint32_t& limb : limbs) {
    const std::size_t count = std::min<std::size_t>(digits.size(), 8);
    std::from_chars(digits.data() + digits.size() - count, digits.data() + digits.size(), limb, 16);
    digits.remove_suffix(count);
  }
  return limbs;
}

std::vector<std::uint32_t> limbs_of_decimal(std::string_view digits) {
  std::vector<std::uint32_t> limbs;
  while (!digits.empty()) {
    const std::size_t count = (digits.size() - 1) % group_digits + 1;
    std::uint64_t carry = 0;
    std::from_chars(digits.data(), digits.data() + count, carry);
    digits.remove_prefix(count);
    for (std::uint32_t& limb : limbs) {
      carry += limb * group_base;
      limb = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
    if (carry != 0) limbs.push_back(static_cast<std::uint32_t>(carry));
  }
  return limbs;
}

std::span<const std::uint32_t> significant(std::span<const std::uint32_t> limbs) {
  while (!limbs.empty() && limbs.back() == 0) limbs = limbs.first(limbs.size() - 1);
  return limbs;
}

}  // namespace

Literal scan_literal(std::string_view text) {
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
  literal.digits.erase(0, literal.digits.find_first_not_of('0'));
  return literal;
}

std::vector<std::uint32_t> limbs_of(const Literal& literal) {
  return literal.hex ? limbs_of_hex(literal.digits) : limbs_of_decimal(literal.digits);
}

std::string hex_text(std::span<const std::uint32_t> limbs, bool negative) {
  limbs = significant(limbs);
  if (limbs.empty()) return "0x0";
  std::string text = fmt::format("{}0x{:x}", negative ? "-" : "", limbs.back());
  std::size_t place = text.size() + 8 * (limbs.size() - 1);
  text.resize(place);
  for (std::uint32_t limb : limbs.first(limbs.size() - 1)) {
    for (int digit = 0; digit < 8; ++digit, limb >>= 4) text[--place] = "0123456789abcdef"[limb & 15];
  }
  return text;
}

std::string decimal_text(std::span<const std::uint32_t> limbs) {
  std::vector<std::uint32_t> groups{0};
  for (std::size_t i = limbs.size(); i-- > 0;) {
    std::uint64_t carry = limbs[i];
    for (std::size_t j = 0; j < groups.size() || carry != 0; ++j, carry /= group_base) {
      if (j == groups.size()) groups.push_back(0);
      carry += std::uint64_t{groups[j]} << 32;
      groups[j] = static_cast<std::uint32_t>(carry % group_base);
    }
  }
  std::string text = std::to_string(groups.back());
  for (std::size_t i = groups.size() - 1; i-- > 0;) text += fmt::format("{:09}", groups[i]);
  return text;
}

}  // namespace portakern::detail
