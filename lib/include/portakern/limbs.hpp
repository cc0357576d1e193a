#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

#include <portakern/device.hpp>

/// Unsigned numbers as views of 32-bit limbs, the lowest first, below the signs and allocation of Integer.
///
/// Operands may have any lengths, zero too: missing limbs count as zeros. A result is cut to the length of its view,
/// so give it a limb more to keep a carry. A view of more than max_count limbs is a LimitExceeded.
namespace portakern::limbs {

inline constexpr std::size_t max_count = std::size_t{1} << 30;

using Operand = View<const std::uint32_t>;
using Result = View<std::uint32_t>;

void add(const Device& device, const Operand& a, const Operand& b, const Result& sum);
/// Where b is the greater, the result is in two's complement.
void subtract(const Device& device, const Operand& a, const Operand& b, const Result& difference);
/// The same view twice is a square, which is faster.
void multiply(const Device& device, const Operand& a, const Operand& b, const Result& product);

void shift_left(const Device& device, const Operand& a, std::uint64_t bits, const Result& result);
void shift_right(const Device& device, const Operand& a, std::uint64_t bits, const Result& result);

/// Puts `a` at limb `offset` of the result, and zeros in all its other limbs.
void copy(const Device& device, const Operand& a, std::size_t offset, const Result& result);

/// These two wait for their answer.
[[nodiscard]] std::strong_ordering compare(const Device& device, const Operand& a, const Operand& b);
/// The count of limbs without the leading zeros.
[[nodiscard]] std::size_t significant_count(const Device& device, const Operand& a);

}  // namespace portakern::limbs
