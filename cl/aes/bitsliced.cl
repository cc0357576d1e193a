#pragma once

// The bitsliced core. No branch and no address depends on a key or on the data.
//
// Eight blocks are 32 words: word 8 row + bit holds that bit of that row, with a byte for each column and in it a bit
// for each block. So ShiftRows is a rotation, MixColumns needs none, and the state fits any GPU's registers.

#include "cl/aes/layout.cl"
#include "cl/aes/planes.cl"
#include "cl/aes/sbox.cl"
#include "cl/prelude/kernel.cl"
#include "cl/prelude/unroll.cl"

#define AES_BATCH (AES_SLICED_BLOCKS * WORD_LANES)
#if WORD_LANES == 1
#define FOR_EACH_BLOCK(b) \
  UNROLL                  \
  for (uint b = 0; b < AES_BATCH; ++b)
#else
#define FOR_EACH_BLOCK(b) \
  NO_UNROLL               \
  for (uint b = 0; b < AES_BATCH; ++b)
#endif
#define AES_LOCAL_WORDS (15 * 32)

typedef struct {
  LOCAL const uint* keys;  // Sliced as a state of eight equal blocks.
  uint rounds;
} AesCore;

FUNCTION void aes_open(AesCore* core, LOCAL uint* memory, GLOBAL const uint* words) {
  GLOBAL const AesSchedule* schedule = (GLOBAL const AesSchedule*)words;
  for (uint i = local_index(); i < AES_LOCAL_WORDS; i += GROUP_SIZE) {
    uint bits = 0;
    UNROLL
    for (uint column = 0; column < 4; ++column)
      bits |= (schedule->keys[i / 32 * 4 + column] >> i % 32 & 1) << 8 * column;
    memory[i] = bits * 255;
  }
  core->keys = memory;
  core->rounds = schedule->rounds;
  group_barrier();
}

// The inverse polynomial is the forward one times 4y^2 + 5, which is this step.
FUNCTION void aes_prepare_unmixing(Word* x) {
  UNROLL
  for (uint row = 0; row < 2; ++row) {
    Word sum[8];
    Word twice[8];
    UNROLL
    for (uint bit = 0; bit < 8; ++bit) sum[bit] = x[8 * row + bit] ^ x[8 * row + 16 + bit];
    UNROLL
    for (uint bit = 0; bit < 8; ++bit) twice[bit] = aes_doubled_plane(sum, bit);
    UNROLL
    for (uint bit = 0; bit < 8; ++bit) {
      x[8 * row + bit] ^= aes_doubled_plane(twice, bit);
      x[8 * row + 16 + bit] ^= aes_doubled_plane(twice, bit);
    }
  }
}

// A row becomes 2 (a + b) + b + (c + d), of itself and the three rows below it.
FUNCTION void aes_mix_planes(Word* x) {
  Word sums[32];
  Word mixed[32];
  UNROLL
  for (uint i = 0; i < 32; ++i) sums[i] = x[i] ^ x[(i + 8) % 32];
  UNROLL
  for (uint i = 0; i < 32; ++i)
    mixed[i] = aes_doubled_plane(sums + i / 8 * 8, i % 8) ^ x[(i + 8) % 32] ^ sums[(i + 16) % 32];
  UNROLL
  for (uint i = 0; i < 32; ++i) x[i] = mixed[i];
}

// The S-box's constant passes unchanged through MixColumns, so it goes in with a key: after the S-box, or before its
// inverse.
FUNCTION void aes_add_key(const AesCore* core, uint round, bool with_constant, Word* x) {
  UNROLL
  for (uint i = 0; i < 32; ++i)
    x[i] ^= core->keys[32 * round + i] ^ (with_constant ? 0 - (AES_SBOX_CONSTANT >> i % 8 & 1) : 0);
}

FUNCTION void aes_rounds(const AesCore* core, Word* x, bool inverse) {
  aes_add_key(core, 0, inverse, x);
  NO_UNROLL
  for (uint round = 1;; ++round) {
    UNROLL_ON_GPU
    for (uint row = 0; row < 4; ++row)
      inverse ? aes_unsubstitute_planes(x + 8 * row) : aes_substitute_planes(x + 8 * row);
    UNROLL
    for (uint i = 8; i < 32; ++i) x[i] = inverse ? rotate_left(x[i], i / 8 * 8) : rotate_right(x[i], i / 8 * 8);
    if (round == core->rounds) break;
    if (inverse) aes_prepare_unmixing(x);
    aes_mix_planes(x);
    aes_add_key(core, round, true, x);
  }
  aes_add_key(core, core->rounds, !inverse, x);
}

FUNCTION void aes_blocks(const AesCore* core, Quad* blocks, bool inverse) {
  uint lanes[4][AES_BATCH];
  FOR_EACH_BLOCK (b) {
    UNROLL
    for (uint column = 0; column < 4; ++column) lanes[column][b] = blocks[b].word[column];
  }
  Word x[32];  // Word 8 column + block, until it is transposed.
  UNROLL_ON_GPU
  for (uint i = 0; i < 32; ++i) x[i] = word_from_lanes(lanes[i / 8] + i % 8 * WORD_LANES);
  aes_transpose(x);
  aes_rounds(core, x, inverse);
  aes_transpose(x);
  UNROLL_ON_GPU
  for (uint i = 0; i < 32; ++i) word_to_lanes(x[i], lanes[i / 8] + i % 8 * WORD_LANES);
  FOR_EACH_BLOCK (b) {
    UNROLL
    for (uint column = 0; column < 4; ++column) blocks[b].word[column] = lanes[column][b];
  }
}

typedef Quad AesCounterCache;

FUNCTION AesCounterCache aes_counter_cache(const AesCore* core, Quad counter, uint stride) { return counter; }

FUNCTION Quad aes_begin_counter(const AesCore* core, const AesCounterCache* cache, uint number, uint stride) {
  Quad counter = *cache;
  counter.word[3] = reverse_bytes(number);
  return counter;
}

FUNCTION void aes_end_counters(const AesCore* core, Quad* blocks) { aes_blocks(core, blocks, false); }
