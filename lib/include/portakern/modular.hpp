#pragma once

// Modular arithmetic on batches of unsigned numbers of up to 4096 bits.
//
// A result has the width of the moduli, and the results' size sets the count of items, which is below 2^32. An operand
// has a number for each item, or one that they all share. A modulus of zero is a bad item. Any other will do, but an
// even one makes powmod much slower. Nothing here takes constant time.

#include <cstddef>
#include <cstdint>
#include <span>

#include <portakern/verdict.hpp>

namespace portakern {

inline constexpr std::size_t max_modular_width = 128;

/// Numbers side by side, of `width` 32-bit limbs each, the lowest first. That is 1 to max_modular_width.
struct Numbers {
  View<const std::uint32_t> limbs{};
  std::size_t width = 0;
};

struct HostNumbers {
  std::span<const std::uint32_t> limbs{};
  std::size_t width = 0;
};

/// The time grows with the longest exponent's bits, and not with its width. 0^0 is 1.
Verdict powmod(const Device& device, const Numbers& bases, const Numbers& exponents, const Numbers& moduli,
               const View<std::uint32_t>& results);
Verdict mulmod(const Device& device, const Numbers& a, const Numbers& b, const Numbers& moduli,
               const View<std::uint32_t>& results);

/// A bad item is a BadArgument, before anything is written.
void powmod(const Device& device, const HostNumbers& bases, const HostNumbers& exponents, const HostNumbers& moduli,
            std::span<std::uint32_t> results);
void mulmod(const Device& device, const HostNumbers& a, const HostNumbers& b, const HostNumbers& moduli,
            std::span<std::uint32_t> results);

}  // namespace portakern
