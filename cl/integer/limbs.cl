#pragma once

// Access to a number of `count` little-endian limbs. Limbs past its end read as zero and are not written.
// No number has more than 2^30 limbs, so a uint holds any index with room to spare.

#include "cl/prelude/kernel.cl"

FUNCTION uint load_limb(GLOBAL const uint* limbs, uint count, uint index) { return index < count ? limbs[index] : 0; }

FUNCTION Quad load_limbs(GLOBAL const uint* limbs, uint count, uint index) {
  if (index + 4 <= count) return load_quad((GLOBAL const uchar*)(limbs + index));
  Quad quad;
  UNROLL
  for (uint i = 0; i < 4; ++i) quad.word[i] = load_limb(limbs, count, index + i);
  return quad;
}

FUNCTION void store_limbs(GLOBAL uint* limbs, uint count, uint index, Quad quad) {
  if (index + 4 <= count) {
    store_quad((GLOBAL uchar*)(limbs + index), quad);
    return;
  }
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    if (index + i < count) limbs[index + i] = quad.word[i];
  }
}
