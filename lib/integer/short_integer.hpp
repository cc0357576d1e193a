#pragma once

#include <portakern/short_integer.hpp>

#include "lib/integer/literal.hpp"

namespace portakern::detail {

/// 4096 bits, and the most digits that they have. The device converts longer decimal numbers.
inline constexpr std::size_t short_number_limbs = 128;
inline constexpr std::size_t short_number_digits = 1234;

/// The magnitude, with no leading zero. Decimal takes quadratic time, so it is for short numbers.
std::vector<std::uint32_t> limbs_of(const Literal& literal);

}  // namespace portakern::detail
