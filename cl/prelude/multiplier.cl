#pragma once

// Shifts, rotations and sums of bytes, for kernels whose logic fills the integer pipe. Where the multiplier has a pipe
// of its own, it does them. `one` is a kernel argument that holds 1, so that the compiler keeps the products.

#include "cl/prelude/prelude.cl"

#if defined(VARIANT_PTX) && defined(HAS_IDLE_MULTIPLIER)

// The two words of a product by 2^bits are the two parts of a rotation.
FUNCTION Word xor_rotated(Word a, Word x, uint bits, uint one) {
  ulong parts;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(parts) : "r"(x), "r"(one << bits));
  return xor_three(a, low_word(parts), high_word(parts));
}

FUNCTION Word shift_right_on_idle_pipe(Word x, uint bits, uint one) { return multiply_high(x, one << (32 - bits)); }

// sum, plus the halves of x times the two low bytes of `factors`.
FUNCTION Word add_half_products(Word sum, Word x, uint factors) {
  asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(factors));
  return sum;
}

FUNCTION Word swap_halves(Word x, uint one) { return add_half_products(x * (one << 16), x, 0x100); }

// Shifted into a whole word, a half has the parts of its rotation in the two halves.
FUNCTION Word rotated_half(Word x, uint half_index, uint bits) {
  const Word shifted = add_half_products(0, x, 1u << (8 * half_index + bits % 8)) << (bits & 8);
  return bits == 0 ? shifted : add_half_products(0, shifted, 0x101);
}

FUNCTION Word rotate_halves(Word x, uint low_bits, uint high_bits, uint one) {
  return add_on_idle_pipe(rotated_half(x, 1, high_bits), rotated_half(x, 0, low_bits), one << 16);
}

#else

FUNCTION Word xor_rotated(Word a, Word x, uint bits, uint one) {
  (void)one;
  return a ^ rotate_left(x, bits);
}

// By 1 to 31 bits.
FUNCTION Word shift_right_on_idle_pipe(Word x, uint bits, uint one) {
  (void)one;
  return x >> bits;
}

FUNCTION Word swap_halves(Word x, uint one) {
  (void)one;
  return rotate_left(x, 16);
}

// Rotates each half left, by fewer than 16 bits.
FUNCTION Word rotate_halves(Word x, uint low_bits, uint high_bits, uint one) {
  (void)one;
  Word low = x;
  Word high = x;
  exchange_bits(&low, &high, 16);
  return choose_bits(0xffffu, rotate_left(low, low_bits), high << high_bits);
}

#endif

// sum, plus each byte of x times the same byte of `factors`. The result must fit.
FUNCTION Word add_byte_products(Word sum, Word x, uint factors) {
#if defined(HAS_BYTE_DOT_PRODUCT) && defined(VARIANT_PTX)
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(factors));
#elif defined(HAS_BYTE_DOT_PRODUCT) && defined(VARIANT_AMDGCN)
  sum = __builtin_amdgcn_udot4(x, factors, sum, false);
#elif defined(HAS_BYTE_DOT_PRODUCT) && defined(VARIANT_XE)
  sum = dot_acc_sat(as_uchar4(x), as_uchar4(factors), sum);
#else
  UNROLL
  for (uint i = 0; i < 32; i += 8) sum += (x >> i & 255) * (factors >> i & 255);
#endif
  return sum;
}
