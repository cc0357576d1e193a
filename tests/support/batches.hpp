#pragma once

// Operands for the tests of <portakern/modular.hpp>.

#include <algorithm>
#include <vector>

#include <portakern/modular.hpp>

#include "tests/support/gmp.hpp"

namespace portakern::test {

/// A number for each item, or one for all.
struct Values {
  std::size_t width;
  std::vector<mpz_class> values{};

  [[nodiscard]] const mpz_class& at(std::size_t item) const { return values.at(values.size() == 1 ? 0 : item); }
  [[nodiscard]] Limbs limbs() const {
    Limbs all;
    for (const mpz_class& value : values) std::ranges::copy(limbs_of(value, width), std::back_inserter(all));
    return all;
  }
  [[nodiscard]] Numbers on(const Device& device) const { return {Guarded(limbs(), 1, device).view(), width}; }
};

/// None is zero. Some are shorter than the width, and half have long runs of ones and zeros.
inline Values random_values(Random& random, std::size_t width, std::size_t count) {
  Values numbers{width};
  while (numbers.values.size() < count) {
    const std::size_t size = random.below(4) == 0 ? 1 + random.below(width) : width;
    const mpz_class value = mpz_of(random.below(2) == 0 ? random.limbs(size) : random.limbs_with_runs(size));
    if (value != 0) numbers.values.push_back(value);
  }
  return numbers;
}

/// Where quotients, carries and shifts are at their extremes. The last three have every digit at its largest, of either
/// sign, in either base of the kernels.
inline std::vector<mpz_class> special_values(Random& random, std::size_t width) {
  const mpz_class ones = (mpz_class(1) << 32 * width) - 1;
  const mpz_class half = ones / 2 + 1;
  const auto repeated = [&](unsigned bits, int addend) {
    mpz_class value;
    for (std::size_t at = 0; at < 32 * width; at += bits)
      value += mpz_class((mpz_class(1) << (bits - 1)) + addend) << at;
    return mpz_class((value & ones) | half);
  };
  return {ones,
          ones - 1,
          half,
          half + 1,
          1,
          2,
          3,
          half >> random.below(32 * width),
          repeated(29, -1),
          repeated(37, -1),
          repeated(37, 1)};
}

inline mpz_class gmp_powmod(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return power;
}

}  // namespace portakern::test
