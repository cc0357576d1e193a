#pragma once

// Numbers for the known answers, whose results are easy to know at any width.

#include <vector>

#include "lib/modular/teams.hpp"

namespace portakern::detail {

using KnownNumber = std::vector<std::uint32_t>;

/// A width that takes two lanes, where the shape has teams.
inline unsigned known_bits(const TileShape& shape) { return shape.has_teams ? shape.bits / 32 * 32 + 64 : shape.bits; }

/// 2^exponent + addend, which is not negative, in that width.
inline KnownNumber known_number(const TileShape& shape, unsigned exponent, std::int64_t addend = 0) {
  KnownNumber limbs(known_bits(shape) / 32);
  for (std::size_t i = 0; i < limbs.size(); ++i, addend >>= 32) {
    addend += i == exponent / 32 ? std::int64_t{1} << exponent % 32 : 0;
    limbs[i] = static_cast<std::uint32_t>(addend);
  }
  return limbs;
}

/// One item, with a result of the modulus's width and a flag.
inline ModularBatch known_batch(const Device& device, const KnownNumber& a, const KnownNumber& b,
                                const KnownNumber& modulus) {
  return {device,
          {device.upload(a), a.size()},
          {device.upload(b), b.size()},
          {device.upload(modulus), modulus.size()},
          1,
          device.allocate<std::uint32_t>(modulus.size()),
          device.allocate<std::uint8_t>(1),
          Verdict(device, {}).word()};
}

}  // namespace portakern::detail
