#pragma once

// CubeHash's permutation, after Bernstein's specification. State word x_ijklm is x[16i + 8j + 4k + 2l + m].

#include "cl/prelude/prelude.cl"

FUNCTION void cubehash_add(Word* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[16 + i] += x[i];
}

FUNCTION void cubehash_rotate(Word* x, uint bits) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] = rotate_left(x[i], bits);
}

FUNCTION void cubehash_xor(Word* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] ^= x[16 + i];
}

// Swaps the words of one half of the state whose indices differ in `bit`.
FUNCTION void cubehash_swap(Word* words, uint bit) {
  UNROLL
  for (uint i = 0; i < 16; ++i) {
    if ((i & bit) != 0) continue;
    const Word low = words[i];
    words[i] = words[i | bit];
    words[i | bit] = low;
  }
}

FUNCTION void cubehash_round(Word* x) {
  cubehash_add(x);
  cubehash_rotate(x, 7);
  cubehash_swap(x, 8);
  cubehash_xor(x);
  cubehash_swap(x + 16, 2);
  cubehash_add(x);
  cubehash_rotate(x, 11);
  cubehash_swap(x, 4);
  cubehash_xor(x);
  cubehash_swap(x + 16, 1);
}

// Two rounds undo each other's swaps, so in an unrolled pair the swaps are only renamings.
FUNCTION void cubehash_rounds(Word* x, uint rounds) {
  NO_UNROLL
  for (uint pair = 0; pair < rounds / 2; ++pair) {
    cubehash_round(x);
    cubehash_round(x);
  }
  if (rounds % 2 != 0) cubehash_round(x);
}

FUNCTION void cubehash_start(Word* x, uint initial_rounds, uint block_rounds, uint block_bytes, uint digest_bytes) {
  UNROLL
  for (uint i = 3; i < 32; ++i) x[i] = 0;
  x[0] = digest_bytes;
  x[1] = block_bytes;
  x[2] = block_rounds;
  cubehash_rounds(x, initial_rounds);
}

FUNCTION void cubehash_finish(Word* x, uint final_rounds) {
  x[31] ^= 1;
  cubehash_rounds(x, final_rounds);
}
