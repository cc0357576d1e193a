#pragma once

// Arithmetic modulo the transform's three primes. Each is below 2^31, so the sum of two residues fits a word; and each
// is 1 modulo 2^25, so it has roots of unity of that order, and its inverse modulo 2^32 is 2 - p.

#include "cl/prelude/prelude.cl"

#define PRIME_COUNT 3
#define MOST_TRANSFORM_LEVELS 24

FUNCTION uint prime_at(uint index) { return index == 0 ? 2113929217u : index == 1 ? 2013265921u : 1811939329u; }

// A constant multiplier with Shoup's quotient, floor(value * 2^32 / p).
typedef struct {
  uint value;
  uint quotient;
} Factor;

FUNCTION Factor make_factor(uint value, uint p) {
  const Factor factor = {value, (uint)(((ulong)value << 32) / p)};
  return factor;
}

// `factor` is not zero.
FUNCTION Factor negated(Factor factor, uint p) {
  const Factor minus = {p - factor.value, ~factor.quotient};
  return minus;
}

// From below 2p to below p.
FUNCTION uint reduce_once(uint x, uint p) { return subtract_if_possible(x, p); }
FUNCTION uint add_modulo(uint a, uint b, uint p) { return reduce_once(a + b, p); }
FUNCTION uint subtract_modulo(uint a, uint b, uint p) { return min(a - b, a - b + p); }

// x may be any word.
FUNCTION uint multiply_by(uint x, Factor w, uint p) {
  return reduce_once(x * w.value - multiply_high(x, w.quotient) * p, p);
}

// x / 2^32, for x below p * 2^32: Montgomery's reduction.
FUNCTION uint reduce_product(ulong x, uint p) {
  return subtract_modulo((uint)(x >> 32), multiply_high((uint)x * (2 - p), p), p);
}
