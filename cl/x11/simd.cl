#pragma once

// SIMD-512 of 64 bytes, after version 1.1 of the specification. The state is A, B, C and D, of eight words each.

#include "cl/x11/simd_transform.cl"

// The constants are the transform's, the first state, and the expansion of the last block, which holds only the length.
enum {
  simd_start_at = simd_factor_words,
  simd_last_block_at = simd_start_at + 32,
  simd_constant_words = simd_last_block_at + 32 * 8,
  simd_table_words = 0
};

CONSTANT_ARRAY uint simd_step_sources[32] = {4,  6,  0,  2,  7,  5,  3,  1,  15, 11, 12, 8,  9,  13, 10, 14,
                                             17, 18, 23, 20, 22, 21, 16, 19, 30, 24, 25, 31, 27, 29, 28, 26};
CONSTANT_ARRAY uint simd_rotations[4][4] = {{3, 23, 17, 27}, {28, 19, 22, 7}, {29, 9, 15, 5}, {4, 13, 10, 25}};
CONSTANT_ARRAY uint simd_partners[7] = {1, 6, 2, 3, 5, 7, 4};

// The inner code: each half, less its 128, times `factor`, modulo 2^16. With 2^15 added, the low one does not borrow.
FUNCTION Word simd_inner_code(Word pair, uint factor) {
  return (pair * factor + (0x8000 - 128 * factor * 0x10001)) ^ 0x8000;
}

// Word j of the expanded message of a step. The first 16 steps pair neighbours, and the others y(n) with y(n + 128).
FUNCTION Word simd_expanded_word(const Word* pairs, uint step, uint j) {
  const uint source = simd_step_sources[step];
  if (step < 16) return simd_inner_code(pairs[8 * source + j], 185);
  Word even = pairs[source % 8 * 8 + j];
  Word odd = pairs[source % 8 * 8 + 64 + j];
  exchange_bits(&even, &odd, 16);
  return simd_inner_code(step < 24 ? even : odd, 233);
}

// Steps 32 to 35 are the feed-forward, which goes on with the last round's rotations.
FUNCTION void simd_step(Word* state, const Word* words, uint step, uint one) {
  const uint round = step < 32 ? step / 8 : 3;
  Word rotated[8];
  UNROLL
  for (uint j = 0; j < 8; ++j) rotated[j] = rotate_left(state[j], simd_rotations[round][step % 4]);
  UNROLL
  for (uint j = 0; j < 8; ++j) {
    const Word a = state[j];
    const Word b = state[8 + j];
    const Word c = state[16 + j];
    const Word mixed = step % 8 < 4 ? choose_bits(a, b, c) : choose_bits(b ^ c, a, b);
    const Word sum = add_on_idle_pipe(mixed, add_on_idle_pipe(words[j], state[24 + j], one), one);
    state[j] = rotate_left(sum, simd_rotations[round][(step + 1) % 4]) + rotated[j ^ simd_partners[step % 7]];
    state[8 + j] = rotated[j];
    state[16 + j] = b;
    state[24 + j] = c;
  }
}

FUNCTION void simd_round(Word* state, const Word* pairs, uint round, uint one) {
  UNROLL_ON_GPU
  for (uint step = 8 * round; step < 8 * round + 8; ++step) {
    Word words[8];
    UNROLL
    for (uint j = 0; j < 8; ++j) words[j] = simd_expanded_word(pairs, step, j);
    simd_step(state, words, step, one);
  }
}

// A compression starts from `chain` with the block added to it, and its steps end with the words of `chain`.
FUNCTION void simd_feed_forward(Word* state, const Word* chain, uint one) {
  UNROLL_ON_GPU
  for (uint i = 0; i < 4; ++i) simd_step(state, chain + 8 * i, 32 + i, one);
}

FUNCTION void simd_compress_message(Word* state, GLOBAL const uint* start, const Word* message,
                                    GLOBAL const uint* factors, uint one) {
  Word pairs[128];
  simd_transform(message, factors, pairs);
  UNROLL
  for (uint i = 0; i < 32; ++i) state[i] = i < 16 ? start[i] ^ message[i % 16] : start[i];
  // As a loop, these are more than AMD's compiler will unroll, and `pairs` then leaves the registers.
  simd_round(state, pairs, 0, one);
  simd_round(state, pairs, 1, one);
  simd_round(state, pairs, 2, one);
  simd_round(state, pairs, 3, one);
  Word chain[32];
  UNROLL
  for (uint i = 0; i < 32; ++i) chain[i] = start[i];
  simd_feed_forward(state, chain, one);
}

FUNCTION void simd_compress_length(Word* state, GLOBAL const uint* expanded, uint one) {
  Word chain[32];
  UNROLL
  for (uint i = 0; i < 32; ++i) chain[i] = state[i];
  state[0] ^= 512;
  UNROLL_ON_GPU
  for (uint step = 0; step < 32; ++step) {
    Word words[8];
    UNROLL
    for (uint j = 0; j < 8; ++j) words[j] = expanded[8 * step + j];
    simd_step(state, words, step, one);
  }
  simd_feed_forward(state, chain, one);
}

FUNCTION void simd_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)tables;
  Word state[32];
  simd_compress_message(state, constants + simd_start_at, slot, constants, one);
  simd_compress_length(state, constants + simd_last_block_at, one);
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = state[i];
}
