#pragma once

#include <gmpxx.h>

#include <portakern/integer.hpp>

#include "tests/support/fixtures.hpp"

namespace portakern::test {

inline mpz_class mpz_of(std::span<const std::uint32_t> limbs) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), limbs.size(), -1, 4, 0, 0, limbs.data());
  return value;
}

/// With no leading zero.
inline Limbs limbs_of(const mpz_class& value) {
  Limbs limbs(2 * mpz_size(value.get_mpz_t()) + 1);
  std::size_t count = 0;
  mpz_export(limbs.data(), &count, -1, 4, 0, 0, value.get_mpz_t());
  limbs.resize(count);
  return limbs;
}

/// The value modulo 2^(32 count).
inline Limbs limbs_of(mpz_class value, std::size_t count) {
  mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), 32 * count);
  Limbs limbs = limbs_of(value);
  limbs.resize(count);
  return limbs;
}

inline mpz_class random_value(Random& random, std::size_t size) {
  return mpz_of(random.limbs_with_runs(size)) * (random.below(2) == 0 ? 1 : -1);
}

inline Integer integer_of(const mpz_class& value) { return Integer::from_limbs(device(), limbs_of(value), value < 0); }

/// The same sign and the same limbs, so with no leading zero either.
inline bool equals(const Integer& ours, const mpz_class& right) {
  return ours.sign() == sgn(right) && ours.to_limbs() == limbs_of(right);
}

inline std::strong_ordering order_of(const mpz_class& a, const mpz_class& b) { return std::strong_order(cmp(a, b), 0); }

}  // namespace portakern::test
