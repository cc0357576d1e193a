#pragma once

#include <portakern/integer.hpp>

namespace portakern::detail {

/// `a` is not zero.
std::uint64_t trailing_zeros(const Integer& a);

/// The same sign, and the magnitude's lowest `bits` bits, with up to 31 more.
Integer low_part(const Integer& a, std::uint64_t bits);

/// This is `>>` where no one bit is lost. It spares a negative number the rounding.
inline Integer shift_exactly(const Integer& a, std::uint64_t bits) { return a.sign() < 0 ? -(-a >> bits) : a >> bits; }

}  // namespace portakern::detail
