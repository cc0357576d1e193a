#pragma once

// What the engines' kernels share.

#include "cl/hash/padding.cl"
#include "cl/prelude/kernel.cl"

// Before any item of the group returns. C has no empty array.
#define OPEN_HASH(setup, parameters, words, one, zero)                 \
  LOCAL_ARRAY uint hash_tables[hash_table_words + 1];                  \
  const HashSetup setup = {parameters, words, hash_tables, one, zero}; \
  hash_fill_tables(&setup)

// Work that one launch cannot finish waits in `states`, where each item has hash_state_words for each lane.
FUNCTION void load_state(GLOBAL const uint* states, ulong item, Word* state) {
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) {
    uint lanes[WORD_LANES];
    for (uint lane = 0; lane < WORD_LANES; ++lane)
      lanes[lane] = states[(item * hash_state_words + i) * WORD_LANES + lane];
    state[i] = word_from_lanes(lanes);
  }
}

FUNCTION void save_state(const Word* state, GLOBAL uint* states, ulong item) {
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) {
    uint lanes[WORD_LANES];
    word_to_lanes(state[i], lanes);
    for (uint lane = 0; lane < WORD_LANES; ++lane)
      states[(item * hash_state_words + i) * WORD_LANES + lane] = lanes[lane];
  }
}

// Between little-endian words and the hash's own.
FUNCTION Word hash_lane_order(Word word) { return hash_is_big_endian != 0 ? reverse_lane_bytes(word) : word; }
