#pragma once

// The work of the benchmark's own kernels, which the host repeats to check them.

#include "cl/prelude/prelude.cl"

// Word `index` of a random stream: a Weyl sequence through two rounds of xor-shift and multiply.
FUNCTION uint random_word(uint seed, ulong index) {
  ulong x = (index + ((ulong)seed << 40) + 1) * 0x9e3779b97f4a7c15ul;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93ul;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93ul;
  return (uint)(x >> 32);
}

#define ALU_CHAINS 8
#define ALU_STEPS_PER_TURN 16

// Each step is a rotate and an xor on every chain. The chains are many, so that none waits for its last result.
FUNCTION Word rotate_and_xor(Word start, uint turns) {
  Word x[ALU_CHAINS];
  UNROLL
  for (uint i = 0; i < ALU_CHAINS; ++i) x[i] = start * (2 * i + 1);
  NO_UNROLL
  for (uint turn = 0; turn < turns; ++turn) {
    UNROLL
    for (uint i = 0; i < ALU_CHAINS * ALU_STEPS_PER_TURN; ++i) {
      x[i % ALU_CHAINS] = rotate_left(x[i % ALU_CHAINS] ^ x[(i + 3) % ALU_CHAINS], 7);
    }
  }
  UNROLL
  for (uint i = 1; i < ALU_CHAINS; ++i) x[0] += x[i];
  return x[0];
}
