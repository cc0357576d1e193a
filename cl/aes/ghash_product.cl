#pragma once

// The step of a team's Horner scheme, a product with one power of H, for the bitsliced core: in constant time.

#include "cl/aes/ghash.cl"

#define GHASH_LOCAL_WORDS 4

// The whole group calls this, and then a barrier.
FUNCTION void ghash_fill(LOCAL uint* memory, Quad factor) {
  if (local_index() == 0) {
    UNROLL
    for (uint i = 0; i < 4; ++i) memory[i] = factor.word[i];
  }
}

FUNCTION Quad ghash_step(LOCAL const uint* memory, Quad x) {
  const Quad factor = {{memory[0], memory[1], memory[2], memory[3]}};
  return ghash_multiply(x, factor);
}
