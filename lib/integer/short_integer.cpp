#include "lib/integer/short_integer.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include <fmt/format.h>

#include "host/arithmetic.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::size_t group_digits = 9;
constexpr std::uint64_t group_base = 1'000'000'000;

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

std::vector<std::uint32_t> detail::limbs_of(const Literal& literal) {
  return literal.hex ? limbs_of_hex(literal.digits)
                     : limbs_of_decimal(literal.digits + std::string(literal.zeros, '0'));
}

std::optional<ShortInteger> ShortInteger::parse(std::string_view text) {
  const Literal literal = scan_literal(text);
  if (literal.digits.size() + literal.zeros > short_number_digits) return std::nullopt;
  ShortInteger number{limbs_of(literal), literal.negative && !literal.digits.empty()};
  if (number.limbs.size() > short_number_limbs) return std::nullopt;
  return number;
}

std::string ShortInteger::to_hex() const {
  const auto words = significant(limbs);
  if (words.empty()) return "0x0";
  std::string text = fmt::format("{}0x{:x}", negative ? "-" : "", words.back());
  std::size_t place = text.size() + 8 * (words.size() - 1);
  text.resize(place);
  for (std::uint32_t word : words.first(words.size() - 1)) {
    for (int digit = 0; digit < 8; ++digit, word >>= 4) text[--place] = "0123456789abcdef"[word & 15];
  }
  return text;
}

std::string ShortInteger::to_string() const {
  std::vector<std::uint32_t> groups{0};
  for (std::size_t i = limbs.size(); i-- > 0;) {
    std::uint64_t carry = limbs[i];
    for (std::size_t j = 0; j < groups.size() || carry != 0; ++j, carry /= group_base) {
      if (j == groups.size()) groups.push_back(0);
      carry += std::uint64_t{groups[j]} << 32;
      groups[j] = static_cast<std::uint32_t>(carry % group_base);
    }
  }
  std::string text = fmt::format("{}{}", negative && groups.back() != 0 ? "-" : "", groups.back());
  for (std::size_t i = groups.size() - 1; i-- > 0;) text += fmt::format("{:09}", groups[i]);
  return text;
}

}  // namespace portakern
