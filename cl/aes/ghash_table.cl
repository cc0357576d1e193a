#pragma once

// The step of a team's Horner scheme, a product with one power of H, for the table core.
//
// Each five bits pick one of 32 products. A word of those is one row of the memory's 32 banks, so no lookup waits.

#include "cl/aes/ghash.cl"

#define GHASH_WINDOWS 26
#define GHASH_LOCAL_WORDS (GHASH_WINDOWS * 4 * 32)

// Window 0 is x^0 to x^4, and so the highest bits of the first word. Each next one is that times x^5.
FUNCTION Quad ghash_first_window_product(Quad factor, uint value) {
  Quad product = {{0, 0, 0, 0}};
  UNROLL
  for (uint bit = 0; bit < 5; ++bit) {
    product = ghash_shift(product, 1);
    UNROLL
    for (uint i = 0; i < 4; ++i) product.word[i] ^= factor.word[i] & (0 - (value >> bit & 1));
  }
  return product;
}

// The whole group calls this, and then a barrier. An item does one value of a few neighbouring windows.
FUNCTION void ghash_fill(LOCAL uint* memory, Quad factor) {
  const uint run = GROUP_SIZE < 256 ? GHASH_WINDOWS : 4;
  NO_UNROLL
  for (uint item = local_index(); item / 32 * run < GHASH_WINDOWS; item += GROUP_SIZE) {
    const uint first = item / 32 * run;
    Quad x = ghash_first_window_product(factor, item % 32);
    NO_UNROLL
    for (int left = 5 * (int)first; left > 0; left -= 30) x = ghash_shift(x, min((uint)left, 30u));
    NO_UNROLL
    for (uint window = first; window < min(first + run, (uint)GHASH_WINDOWS); ++window, x = ghash_shift(x, 5)) {
      UNROLL
      for (uint i = 0; i < 4; ++i) memory[128 * window + 32 * i + item % 32] = x.word[i];
    }
  }
}

FUNCTION Quad ghash_step(LOCAL const uint* memory, Quad x) {
  // Shifted by two bits that fill up the last window, and by two that make a window an offset in bytes.
  const uint words[6] = {x.word[3] << 4,
                         funnel_left(x.word[2], x.word[3], 4),
                         funnel_left(x.word[1], x.word[2], 4),
                         funnel_left(x.word[0], x.word[1], 4),
                         x.word[0] >> 28,
                         0};
  Quad product = {{0, 0, 0, 0}};
  UNROLL
  for (uint window = 0; window < GHASH_WINDOWS; ++window) {
    const uint bit = 5 * (GHASH_WINDOWS - 1 - window);
    const uint offset = funnel_right(words[bit / 32 + 1], words[bit / 32], bit) & 31 * 4;
    LOCAL const uint* entry = (LOCAL const uint*)((LOCAL const uchar*)memory + offset);
    UNROLL
    for (uint i = 0; i < 4; ++i) product.word[i] ^= entry[128 * window + 32 * i];
  }
  return product;
}
