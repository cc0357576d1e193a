#pragma once

// GHASH's field, after SP 800-38D. An element is four big-endian words, with x^0 in the highest bit of the first.
// No branch and no address here depends on an element.

#include "cl/prelude/prelude.cl"

// A CPU does Karatsuba's three products side by side, which is faster and a third of the code.
#if WORD_LANES == 1
typedef uint GhashFactor;
typedef ulong GhashProduct;
#define ghash_widen(factor) ((ulong)(factor))
#else
typedef uint4 GhashFactor;
typedef ulong4 GhashProduct;
#define ghash_widen convert_ulong4
#endif

// With only every fourth bit of each factor, an integer product's carries fall into the gaps.
FUNCTION GhashProduct carryless_product(GhashFactor a, GhashFactor b) {
  GhashProduct product = 0;
  UNROLL
  for (uint place = 0; place < 4; ++place) {
    GhashProduct sum = 0;
    UNROLL
    for (uint i = 0; i < 4; ++i)
      sum ^= ghash_widen(a & 0x11111111u << i) * ghash_widen(b & 0x11111111u << (place - i) % 4);
    product |= sum & (ulong)0x1111111111111111 << place;
  }
  return product;
}

// Karatsuba's product of two words by two.
FUNCTION Quad carryless_double_product(uint a0, uint a1, uint b0, uint b1) {
#if WORD_LANES == 1
  const ulong high = carryless_product(a0, b0);
  const ulong low = carryless_product(a1, b1);
  const ulong middle = carryless_product(a0 ^ a1, b0 ^ b1) ^ high ^ low;
#else
  const ulong4 products = carryless_product((uint4)(a0, a1, a0 ^ a1, 0), (uint4)(b0, b1, b0 ^ b1, 0));
  const ulong high = products.s0;
  const ulong low = products.s1;
  const ulong middle = products.s2 ^ high ^ low;
#endif
  const Quad product = {
      {(uint)(high >> 32), (uint)high ^ (uint)(middle >> 32), (uint)middle ^ (uint)(low >> 32), (uint)low}};
  return product;
}

// Takes z[4], which stands for x^128 and more, into z[0] and z[1]: x^128 is x^7 + x^2 + x + 1.
FUNCTION void ghash_fold(uint* z) {
  z[0] ^= z[4] ^ z[4] >> 1 ^ z[4] >> 2 ^ z[4] >> 7;
  z[1] ^= z[4] << 31 ^ z[4] << 30 ^ z[4] << 25;
}

// Times x^bits, for fewer than 32.
FUNCTION Quad ghash_shift(Quad x, uint bits) {
  uint z[5];
  UNROLL
  for (uint i = 0; i < 5; ++i) z[i] = funnel_right(i > 0 ? x.word[(i - 1) % 4] : 0, i < 4 ? x.word[i % 4] : 0, bits);
  ghash_fold(z);
  const Quad product = {{z[0], z[1], z[2], z[3]}};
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
  for (uint i = 0; i < 4; ++i) ghash_fold(z + 3 - i);
  const Quad product = {{z[0], z[1], z[2], z[3]}};
  return product;
}
