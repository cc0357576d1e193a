#pragma once

// The step of a team's Horner scheme, a product with one power of H, for the table core.
//
// Each five bits pick one of 32 products. A word of those is one row of the memory's 32 banks, so no lookup waits.

#include "cl/aes/ghash.cl"

#define GHASH_WINDOWS 26
#define GHASH_LOCAL_WORDS (GHASH_WINDOWS * 4 * 32)

// Windows are counted from the lowest bit of the last word, which is x^127. The last has only three bits.
FUNCTION Quad ghash_window_product(Quad factor, uint window, uint value) {
  const uint highest = 127 - 5 * window;
  Quad product = {{0, 0, 0, 0}};
  UNROLL
  for (uint bit = 0; bit < 5; ++bit) {
    if (bit > highest) continue;
    product = ghash_shift(product, 1);
    UNROLL
    for (uint i = 0; i < 4; ++i) product.word[i] ^= factor.word[i] & (0 - (value >> bit & 1));
  }
  NO_UNROLL
  for (int left = (int)highest - 4; left > 0; left -= 31) product = ghash_shift(product, min((uint)left, 31u));
  return product;
}

// The whole group calls this, and then a barrier.
FUNCTION void ghash_fill(LOCAL uint* memory, Quad factor) {
  NO_UNROLL
  for (uint entry = local_index(); entry < GHASH_WINDOWS * 32; entry += GROUP_SIZE) {
    const Quad x = ghash_window_product(factor, entry / 32, entry % 32);
    UNROLL
    for (uint i = 0; i < 4; ++i) memory[entry / 32 * 128 + 32 * i + entry % 32] = x.word[i];
  }
}

FUNCTION Quad ghash_step(LOCAL const uint* memory, Quad x) {
  // Shifted by two bits, so that a window is an offset in bytes.
  const uint words[6] = {x.word[3] << 2,
                         funnel_left(x.word[2], x.word[3], 2),
                         funnel_left(x.word[1], x.word[2], 2),
                         funnel_left(x.word[0], x.word[1], 2),
                         x.word[0] >> 30,
                         0};
  Quad product = {{0, 0, 0, 0}};
  UNROLL
  for (uint window = 0; window < GHASH_WINDOWS; ++window) {
    const uint offset = funnel_right(words[5 * window / 32 + 1], words[5 * window / 32], 5 * window) & 31 * 4;
    LOCAL const uint* entry = (LOCAL const uint*)((LOCAL const uchar*)memory + offset);
    UNROLL
    for (uint i = 0; i < 4; ++i) product.word[i] ^= entry[128 * window + 32 * i];
  }
  return product;
}
