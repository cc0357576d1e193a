#pragma once

// ECHO-512 of 64 bytes, after the specification of round 2. The state is sixteen AES blocks, column by column: eight of
// the chaining value, four of the message and four of its padding.

#include "cl/aes/round.cl"
#include "cl/prelude/unroll.cl"
#include "cl/x11/lanes.cl"

// The constants are AES's table, and the state after the first BIG.SubWords, in which only the message's blocks vary.
enum {
  echo_start_at = aes_table_entries,
  echo_constant_words = echo_start_at + 64,
  echo_table_words = aes_table_words
};

FUNCTION void echo_fill_tables(LOCAL uint* tables, GLOBAL const uint* constants) { aes_fill_table(tables, constants); }

// The chaining value has the digest's bits in each block. The padding has them at byte 110, and then the message's.
FUNCTION Quad echo_fixed_block(uint i) {
  const Quad block = {{i < 8 || i == 15 ? 512u : i == 12 ? 0x80u : 0u, 0, 0, i == 14 ? 512u << 16 : 0}};
  return block;
}

// Two AES rounds. The first key counts all blocks of all rounds, on from the message's bits. The second is the salt.
FUNCTION Quad echo_sub_word(LOCAL const uint* table, Quad block, uint round, uint i) {
  const Quad counter = {{512 + 16 * round + i, 0, 0, 0}};
  const Quad salt = {{0, 0, 0, 0}};
  return aes_round(table, aes_round(table, block, counter, false), salt, false);
}

FUNCTION uint echo_double(uint x) {
  const uint tops = x & 0x80808080u;
  return (x ^ tops) << 1 ^ (tops >> 7) * 0x1b;
}

// BIG.ShiftRows and BIG.MixColumns.
FUNCTION void echo_shift_and_mix(Quad* state) {
  UNROLL_ON_GPU
  for (uint word = 0; word < 4; ++word) {
    uint shifted[16];
    UNROLL
    for (uint i = 0; i < 16; ++i) shifted[i] = state[(i + i % 4 * 4) % 16].word[word];
    UNROLL
    for (uint top = 0; top < 16; top += 4) {
      const uint* x = shifted + top;
      const uint upper = x[0] ^ x[1];
      const uint lower = x[2] ^ x[3];
      const uint first = echo_double(upper) ^ x[1] ^ lower;
      const uint second = echo_double(x[1] ^ x[2]) ^ x[0] ^ lower;
      const uint third = echo_double(lower) ^ x[3] ^ upper;
      state[top].word[word] = first;
      state[top + 1].word[word] = second;
      state[top + 2].word[word] = third;
      state[top + 3].word[word] = first ^ second ^ third ^ upper ^ lower;  // Mixing keeps a column's sum.
    }
  }
}

// The last round stands outside the loop, so that a compiler drops the half of it that the digest does not need.
FUNCTION void echo_of_quads(LOCAL const uint* table, GLOBAL const uint* start, Quad* message) {
  Quad state[16];
  UNROLL
  for (uint i = 0; i < 64; ++i) state[i / 4].word[i % 4] = start[i];
  UNROLL_ON_GPU
  for (uint i = 8; i < 12; ++i) state[i] = echo_sub_word(table, message[i - 8], 0, i);
  NO_UNROLL
  for (uint round = 1;; ++round) {
    echo_shift_and_mix(state);
    if (round == 9) break;
    UNROLL_ON_GPU
    for (uint i = 0; i < 16; ++i) state[i] = echo_sub_word(table, state[i], round, i);
  }
  UNROLL_ON_GPU
  for (uint i = 0; i < 16; ++i) state[i] = echo_sub_word(table, state[i], 9, i);
  echo_shift_and_mix(state);
  UNROLL
  for (uint i = 0; i < 4; ++i)
    message[i] = xor_quads(xor_quads(echo_fixed_block(i), message[i]), xor_quads(state[i], state[8 + i]));
}

FUNCTION void echo_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)one;
  SlotLanes lanes;
  split_lanes(slot, &lanes);
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    Quad quads[4];
    read_lane(&lanes, lane, quads);
    echo_of_quads(aes_own_table(tables), constants + echo_start_at, quads);
    write_lane(&lanes, lane, quads);
  }
  join_lanes(&lanes, slot);
}
