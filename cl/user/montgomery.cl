#pragma once

#include "cl/modular/odd_inverse.cl"
#include "cl/prelude/unroll.cl"
#include "cl/user/types.cl"

// Arithmetic modulo an odd n above 1, in one work-item. A number has `width` 32-bit limbs, the lowest first; make that
// a constant, so that they can be registers. With R = 2^(32 width), x stands as x R modulo n.
//
// Operands and results are below n, and a result may be an operand. No branch and no address depends on a value.

enum { PK_MONTGOMERY_MAX_LIMBS = 32 };

#define FOR_EACH_LIMB(i) \
  UNROLL_ON_GPU          \
  for (uint i = 0; i < width; ++i)

// Adds b or its negative where `mask` is all ones, and gives the carry.
FUNCTION uint montgomery_add(const uint* a, const uint* b, uint mask, bool negates, uint width, uint* result) {
  const uint flip = negates ? ~0u : 0;
  ulong sum = flip & 1;
  FOR_EACH_LIMB(i) {
    sum += (ulong)a[i] + ((b[i] & mask) ^ flip);
    result[i] = (uint)sum;
    sum >>= 32;
  }
  return (uint)sum;
}

// x + carry R is below 2 n.
FUNCTION void montgomery_reduce(uint* x, uint carry, const uint* n, uint width) {
  const uint was_enough = montgomery_add(x, n, ~0u, true, width, x) | carry;
  montgomery_add(x, n, was_enough - 1, false, width, x);
}

FUNCTION void pk_montgomery_add(const pk_uint32* a, const pk_uint32* b, const pk_uint32* n, pk_uint32 width,
                                pk_uint32* result) {
  montgomery_reduce(result, montgomery_add(a, b, ~0u, false, width, result), n, width);
}

FUNCTION void pk_montgomery_subtract(const pk_uint32* a, const pk_uint32* b, const pk_uint32* n, pk_uint32 width,
                                     pk_uint32* result) {
  montgomery_add(result, n, montgomery_add(a, b, ~0u, true, width, result) - 1, false, width, result);
}

// Gives the `factor` that products take, and R^2 modulo n. A product with that turns x into x R, and one with 1 turns
// it back.
FUNCTION pk_uint32 pk_montgomery_prepare(const pk_uint32* n, pk_uint32 width, pk_uint32* r_squared) {
  FOR_EACH_LIMB(i) r_squared[i] = i == 0 ? 1 : 0;
  NO_UNROLL
  for (uint bit = 0; bit < 64 * width; ++bit) pk_montgomery_add(r_squared, r_squared, n, width, r_squared);
  return 0 - inverse_of_odd(n[0]);
}

// a b / R modulo n. One of the two may be any number below R.
FUNCTION void pk_montgomery_multiply(const pk_uint32* a, const pk_uint32* b, const pk_uint32* n, pk_uint32 factor,
                                     pk_uint32 width, pk_uint32* result) {
  uint multiple[PK_MONTGOMERY_MAX_LIMBS];  // Of n, such that the low columns become zeros.
  Triple sum = {0, 0, 0};
  UNROLL_ON_GPU
  for (uint column = 0; column < 2 * width; ++column) {
    FOR_EACH_LIMB(i) {
      if (column - i < width) add_product(&sum, a[i], b[column - i]);
      if (column - i < width && i < column) add_product(&sum, multiple[i], n[column - i]);
    }
    if (column < width) {
      multiple[column] = sum.low * factor;
      add_product(&sum, multiple[column], n[0]);
    } else {
      result[column - width] = sum.low;  // No later column reads an operand's limb there.
    }
    const Triple carry = {sum.middle, sum.high, 0};
    sum = carry;
  }
  montgomery_reduce(result, sum.low, n, width);
}
