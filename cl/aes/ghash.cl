#pragma once

// GHASH's field, after SP 800-38D. An element is four big-endian words, with x^0 in the highest bit of the first.
// No branch and no address here depends on an element.

#include "cl/aes/layout.cl"
#include "cl/prelude/kernel.cl"

#define GCM_TEAM (GROUP_SIZE < GCM_WIDEST_TEAM ? 1 : GCM_WIDEST_TEAM)

// With only every fourth bit of each factor, an integer product's carries fall into the gaps.
FUNCTION ulong carryless_product(uint a, uint b) {
  ulong product = 0;
  UNROLL
  for (uint place = 0; place < 4; ++place) {
    ulong sum = 0;
    UNROLL
    for (uint i = 0; i < 4; ++i) sum ^= (ulong)(a & 0x11111111u << i) * (b & 0x11111111u << (place - i) % 4);
    product |= sum & (ulong)0x1111111111111111 << place;
  }
  return product;
}

// Karatsuba's product of two words by two.
FUNCTION Quad carryless_double_product(uint a0, uint a1, uint b0, uint b1) {
  const ulong high = carryless_product(a0, b0);
  const ulong low = carryless_product(a1, b1);
  const ulong middle = carryless_product(a0 ^ a1, b0 ^ b1) ^ high ^ low;
  const Quad product = {
      {(uint)(high >> 32), (uint)high ^ (uint)(middle >> 32), (uint)middle ^ (uint)(low >> 32), (uint)low}};
  return product;
}

FUNCTION Quad ghash_multiply(Quad x, Quad y) {
  const uint* a = x.word;
  const uint* b = y.word;
  const Quad high = carryless_double_product(a[0], a[1], b[0], b[1]);
  const Quad low = carryless_double_product(a[2], a[3], b[2], b[3]);
  const Quad middle =
      xor_quads(carryless_double_product(a[0] ^ a[2], a[1] ^ a[3], b[0] ^ b[2], b[1] ^ b[3]), xor_quads(high, low));
  uint z[9] = {
      high.word[0], high.word[1], high.word[2], high.word[3], low.word[0], low.word[1], low.word[2], low.word[3], 0};
  UNROLL
  for (uint i = 0; i < 4; ++i) z[2 + i] ^= middle.word[i];
  UNROLL
  for (uint i = 0; i < 8; ++i) z[i] = funnel_left(z[i], z[i + 1], 1);  // Mirrored factors leave the highest bit unused.
  UNROLL
  for (uint i = 7; i >= 4; --i) {  // x^128 is x^7 + x^2 + x + 1.
    z[i - 4] ^= z[i] ^ z[i] >> 1 ^ z[i] >> 2 ^ z[i] >> 7;
    z[i - 3] ^= z[i] << 31 ^ z[i] << 30 ^ z[i] << 25;
  }
  const Quad product = {{z[0], z[1], z[2], z[3]}};
  return product;
}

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
