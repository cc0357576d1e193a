#pragma once

// Numbers as text, on the host. Decimal takes quadratic time here, so it is for short numbers.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace portakern::detail {

/// 4096 bits, and the most digits that they have. The device converts longer numbers.
inline constexpr std::size_t short_number_limbs = 128;
inline constexpr std::size_t short_number_digits = 1234;

struct Literal {
  bool negative = false;
  bool hex = false;
  std::string digits;  ///< With no leading zero, so none for 0.
};

/// Takes what Integer's constructor takes.
Literal scan_literal(std::string_view text);

/// The magnitude, with no leading zero.
std::vector<std::uint32_t> limbs_of(const Literal& literal);

std::string hex_text(std::span<const std::uint32_t> limbs, bool negative = false);
std::string decimal_text(std::span<const std::uint32_t> limbs);

}  // namespace portakern::detail
