#pragma once

// GHASH under a key, whose powers of H lie in global memory.

#include "cl/aes/ghash_field.cl"
#include "cl/aes/layout.cl"
#include "cl/prelude/kernel.cl"

#define GCM_TEAM (GROUP_SIZE < GCM_WIDEST_TEAM ? 1 : GCM_WIDEST_TEAM)

// Power (digit << GHASH_DIGIT_BITS) + value is H to the value of that digit.
FUNCTION Quad ghash_power(GLOBAL const uchar* powers, uint index) { return load_aligned_quad(powers + 16 * index); }

FUNCTION Quad ghash_times_power(GLOBAL const uchar* powers, Quad x, ulong exponent) {
  NO_UNROLL
  for (uint digit = 0; exponent != 0; ++digit, exponent >>= GHASH_DIGIT_BITS) {
    const uint value = (uint)exponent % (1 << GHASH_DIGIT_BITS);
    if (value != 0) x = ghash_multiply(x, ghash_power(powers, (digit << GHASH_DIGIT_BITS) + value));
  }
  return x;
}

// GHASH's last block holds two lengths in bits.
FUNCTION Quad ghash_lengths(ulong first_size, ulong second_size) {
  const Quad lengths = {
      {(uint)(first_size >> 29), (uint)first_size << 3, (uint)(second_size >> 29), (uint)second_size << 3}};
  return lengths;
}
