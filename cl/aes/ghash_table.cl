#pragma once

// The step of a team's Horner scheme, a product with H^GCM_TEAM, for the table core.
//
// Each five bits pick one of 32 products. A word of those is one row of the memory's 32 banks, so no lookup waits.

#include "cl/aes/ghash.cl"

#define GHASH_WINDOWS 26
#define GHASH_LOCAL_WORDS (GHASH_WINDOWS * 4 * 32)

// The whole group calls this. Windows are counted from the lowest bit of the last word.
FUNCTION void ghash_open(LOCAL uint* memory, Quad factor) {
  NO_UNROLL
  for (uint entry = local_index(); entry < GHASH_WINDOWS * 32; entry += GROUP_SIZE) {
    const uint bit = entry / 32 * 5;
    const ulong shifted = (ulong)(entry % 32) << bit % 32;
    Quad x;
    UNROLL
    for (uint i = 0; i < 4; ++i)
      x.word[3 - i] = i == bit / 32 ? (uint)shifted : i == bit / 32 + 1 ? (uint)(shifted >> 32) : 0;
    x = ghash_multiply(x, factor);
    UNROLL
    for (uint i = 0; i < 4; ++i) memory[entry / 32 * 128 + 32 * i + entry % 32] = x.word[i];
  }
  group_barrier();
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
