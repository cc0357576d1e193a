#pragma once

// SHA-256's compression function in loops, for CPUs. They compile it in a third of the time.

#include "cl/sha256/core.cl"

// The compiler works out the schedule of a constant block, such as one of padding alone.
FUNCTION void sha256_rounds_of_constants(Word* v, Word* block, uint one) {
  Word schedule[64];
  UNROLL
  for (uint t = 0; t < 64; ++t) {
    if (t >= 16) block[t % 16] = sha256_next_word(block, t, 0, one);
    schedule[t] = block[t % 16];
  }
  NO_UNROLL
  for (uint first = 0; first < 64; first += 8) {
    UNROLL
    for (uint t = 0; t < 8; ++t) sha256_round(v, first + t, schedule[first + t], true, one);
  }
}

FUNCTION void sha256_rounds(Word* v, Word* block, uint one) {
  NO_UNROLL
  for (uint first = 0;; first += 16) {
    UNROLL
    for (uint t = 0; t < 16; ++t) sha256_round(v, first + t, block[t], true, one);
    if (first == 48) break;
    UNROLL
    for (uint t = 0; t < 16; ++t) block[t] = sha256_next_word(block, t, sha256_all_vary, one);
  }
}

// As sha256_compress.
FUNCTION void sha256_compress_rolled(Word* state, Word* block, uint varying, uint one) {
  Word v[8];
  UNROLL
  for (uint i = 0; i < 8; ++i) v[i] = state[i];
  varying == 0 ? sha256_rounds_of_constants(v, block, one) : sha256_rounds(v, block, one);
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] += v[i];
}
