#pragma once

// Products and remainders by schoolbook, in memory, for any modulus but zero.

#include "cl/modular/workspace.cl"

FUNCTION void plain_product(Number a, Number b, Number product, uint limbs) {
  set_number(product, limbs, 0);
  for (uint i = 0; i < limbs; ++i) {
    const uint factor = LIMB(b, i);
    ulong sum = 0;
    for (uint j = 0; j < limbs; ++j) {
      sum = (sum >> 32) + LIMB(product, i + j) + (ulong)LIMB(a, j) * factor;
      LIMB(product, i + j) = (uint)sum;
    }
    LIMB(product, i + limbs) = (uint)(sum >> 32);
  }
}

// Limb `count - back` of a number that is shifted left by `shift` bits.
FUNCTION uint top_limb(Number number, uint count, uint back, uint shift) {
  return funnel_left(back <= count ? LIMB(number, count - back) : 0, back < count ? LIMB(number, count - back - 1) : 0,
                     shift);
}

// A step of Knuth's algorithm D: `rest`, of count + 1 limbs and below 2^32 moduli, becomes its remainder. Only the
// estimate looks at shifted numbers. It is the quotient or, seldom, one more.
FUNCTION void reduce_step(Number rest, Number modulus, uint count, uint shift) {
  const uint high = top_limb(modulus, count, 1, shift);
  const ulong top = (ulong)top_limb(rest, count + 1, 1, shift) << 32 | top_limb(rest, count + 1, 2, shift);
  ulong quotient = min(top / high, (ulong)0xffffffff);
  for (ulong left = top - quotient * high; left >> 32 == 0; left += high, --quotient) {
    if (quotient * top_limb(modulus, count, 2, shift) <= (left << 32 | top_limb(rest, count + 1, 3, shift))) break;
  }

  uint owed = 0;
  for (uint i = 0; i < count; ++i) {
    const ulong take = (ulong)(uint)quotient * LIMB(modulus, i) + owed;
    const uint limb = LIMB(rest, i);
    LIMB(rest, i) = limb - (uint)take;
    owed = (uint)(take >> 32) + (limb < (uint)take ? 1 : 0);
  }
  if (owed > LIMB(rest, count)) {
    ulong sum = 0;
    for (uint i = 0; i < count; ++i) {
      sum = (sum >> 32) + LIMB(rest, i) + LIMB(modulus, i);
      LIMB(rest, i) = (uint)sum;
    }
  }
}

// The power becomes the remainder of the product's 2 N limbs.
FUNCTION void reduce_product(const Workspace* work) {
  const uint count = significant_limbs(work->modulus, work->limbs);
  const uint shift = leading_zeros(LIMB(work->modulus, count - 1));
  const uint size = max(significant_limbs(work->product, 2 * work->limbs), count);
  LIMB(work->product, size) = 0;
  NO_UNROLL
  for (uint place = size - count + 1; place-- > 0;)
    reduce_step(&LIMB(work->product, place), work->modulus, count, shift);
  for (uint i = 0; i < work->limbs; ++i) LIMB(work->power, i) = i < count ? LIMB(work->product, i) : 0;
}

// What cl/modular/steps.cl asks for, for even moduli.

FUNCTION bool takes_modulus(const Workspace* work) {
  return LIMB(work->modulus, 0) % 2 == 0 && significant_limbs(work->modulus, work->limbs) > 0;
}

FUNCTION void multiply_power(const Workspace* work, bool is_square) {
  plain_product(work->power, is_square ? work->power : work->factor, work->product, work->limbs);
  reduce_product(work);
}

FUNCTION void set_power_to_one(const Workspace* work) { set_number(work->power, work->limbs, 1); }

FUNCTION void store_power(const Workspace* work, GLOBAL uint* results, uint width, ulong item) {
  store_number(work->power, results, width, item);
}
