#pragma once

// SIMD's number-theoretic transform, modulo 257, of a block whose second half is zero: y(n) is the sum of 41^(255 n)
// and of byte j times 41^(j n), for n below 256.
//
// 41^16 is 2. So for a fixed k, the y(16 i + k) are a transform of 16 terms whose root is 2, and term t sums the four
// bytes j = t, t + 16, t + 32 and t + 48, each times 41^(j k).

#include "cl/prelude/multiplier.cl"
#include "cl/prelude/unroll.cl"

// For each k, the constants have the four factors of each term as bytes, and then 41^(255 k). Only in term 0 can a
// factor be 256, so its bytes hold one less.
enum { simd_factor_pitch = 17, simd_factor_words = 16 * simd_factor_pitch };

FUNCTION uint simd_reverse_four_bits(uint i) { return (i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3; }

// y[i] becomes y(16 i + k) + 128, from 0 to 256, with the `factors` of k.
//
// A term is below 2^18, and three levels multiply that by at most 2 * 17 * 65. So an offset of 257 * 2^22, in the first
// term of each half, keeps their results positive. The odd half's are folded, by 2^16 = 1, before the last level.
FUNCTION void simd_transform_coset(const Word* columns, GLOBAL const uint* factors, Word* y) {
  const uint offset = 257u << 22;
  UNROLL
  for (uint t = 0; t < 16; ++t) {
    Word sum = t == 1 ? offset : t == 15 ? factors[16] : 0;
    if (t == 0) sum = add_byte_products(offset + 128, columns[0], 0x01010101);
    y[simd_reverse_four_bits(t)] = add_byte_products(sum, columns[t], factors[t]);
  }
  UNROLL
  for (uint level = 0; level < 4; ++level) {
    const uint distance = 1u << level;
    UNROLL
    for (uint i = 0; i < 16; ++i) {
      if ((i & distance) != 0) continue;
      const Word odd = level == 3 ? y[i + distance] - (y[i + distance] >> 16) * 0xffff : y[i + distance];
      const Word product = odd << (i % distance << (3 - level));
      y[i + distance] = y[i] - product;
      y[i] += product;
    }
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) y[i] %= 257u;
}

// pairs[n] gets y(2 n) + 128 and y(2 n + 1) + 128, as its low and high half.
FUNCTION void simd_transform(const Word* message, GLOBAL const uint* factors, Word* pairs) {
  Word columns[16];
  UNROLL
  for (uint t = 0; t < 16; ++t) columns[t] = message[t % 4 * 4 + t / 4];
  UNROLL
  for (uint t = 0; t < 16; t += 4) {
    exchange_bits(&columns[t], &columns[t + 1], 8);
    exchange_bits(&columns[t + 2], &columns[t + 3], 8);
    exchange_bits(&columns[t], &columns[t + 2], 16);
    exchange_bits(&columns[t + 1], &columns[t + 3], 16);
  }

  UNROLL_ON_GPU
  for (uint n = 0; n < 128; ++n) pairs[n] = 0;
  NO_UNROLL
  for (uint k = 0; k < 16; k += 2, factors += 2 * simd_factor_pitch) {
    Word even[16];
    Word odd[16];
    simd_transform_coset(columns, factors, even);
    simd_transform_coset(columns, factors + simd_factor_pitch, odd);
    // Registers have no index, so the results move down a place in each turn.
    UNROLL_ON_GPU
    for (uint n = 0; n < 127; ++n) pairs[n] = pairs[n + 1];
    UNROLL
    for (uint i = 0; i < 16; ++i) pairs[8 * i + 7] = even[i] + (odd[i] << 16);
  }
}
