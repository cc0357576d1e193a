#pragma once

#include <portakern/modular.hpp>
#include <portakern/short_integer.hpp>

#include "lib/integer/literal.hpp"

namespace portakern::detail {

/// What a batch takes, and the most digits that this has. The device converts longer decimal numbers.
inline constexpr std::size_t short_number_limbs = max_modular_width;
inline constexpr std::size_t short_number_digits = 32 * short_number_limbs * 30'103 / 100'000 + 1;

/// The magnitude, with no leading zero. Decimal takes quadratic time, so it is for short numbers.
std::vector<std::uint32_t> limbs_of(const Literal& literal);

}  // namespace portakern::detail
