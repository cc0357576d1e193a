#pragma once

// SHAvite-3-512 of 64 bytes, after the specification of round 2. Its designers' code has the bytes of its AES tables in
// another order, and so other digests than Dash.

#include "cl/aes/round.cl"
#include "cl/prelude/unroll.cl"
#include "cl/x11/lanes.cl"

// The constants are AES's table.
enum { shavite_constant_words = aes_table_entries, shavite_table_words = aes_table_words };

CONSTANT_ARRAY uint shavite_start[16] = {0x72fccdd8, 0x79ca4727, 0x128a077b, 0x40d55aec, 0xd1901a06, 0x430ae307,
                                         0xb29f5cd1, 0xdf07fbfc, 0x8e45d73d, 0x681ab538, 0xbde86578, 0xdd577e47,
                                         0xe275eade, 0x502d9fcd, 0xb9357178, 0x022a4b9a};

FUNCTION void shavite_fill_tables(LOCAL uint* tables, GLOBAL const uint* constants) {
  aes_fill_table(tables, constants);
}

// A Feistel round. Each half of the state takes four of the eight keys.
FUNCTION void shavite_round(LOCAL const uint* table, Quad* state, const Quad* keys) {
  Quad sums[2];
  UNROLL_ON_GPU
  for (uint side = 0; side < 2; ++side) {
    Quad x = xor_quads(state[2 * side + 1], keys[4 * side]);
    UNROLL_ON_GPU
    for (uint i = 1; i < 4; ++i) x = aes_round(table, x, keys[4 * side + i], false);
    sums[side] = aes_round(table, x, state[2 * side], false);
  }
  state[0] = state[3];
  state[2] = state[1];
  state[1] = sums[0];
  state[3] = sums[1];
}

// The counter of 512 bits enters one key in every second nonlinear expansion: each time with its words in another
// order, and the last one inverted.
FUNCTION Quad shavite_counter(uint expansion, uint key) {
  const uint turn = key == 0 ? 0 : key == 1 ? 1 : key == 7 ? 2 : key == 6 ? 3 : 4;
  const uint mask = turn < 4 ? 0 - (1u << expansion >> 2 * turn & 1) : 0;
  Quad counter = {{0, 0, 0, mask}};
  counter.word[(4 - turn) % 4] ^= 512 & mask;
  return counter;
}

FUNCTION void shavite_expand_nonlinearly(LOCAL const uint* table, Quad* keys, uint expansion) {
  UNROLL_ON_GPU
  for (uint i = 0; i < 8; ++i) {
    const Quad turned = {{keys[i].word[1], keys[i].word[2], keys[i].word[3], keys[i].word[0]}};
    keys[i] = aes_round(table, turned, xor_quads(keys[(i + 7) % 8], shavite_counter(expansion, i)), false);
  }
}

FUNCTION void shavite_expand_linearly(Quad* keys) {
  UNROLL
  for (uint i = 0; i < 32; ++i) keys[i / 4].word[i % 4] ^= keys[(i + 25) / 4 % 8].word[(i + 25) % 4];
}

FUNCTION void shavite_of_quads(LOCAL const uint* table, Quad* message) {
  // The block is the first eight keys. Its padding has the message's bits at byte 110, and the digest's at byte 126.
  Quad keys[8] = {message[0],
                  message[1],
                  message[2],
                  message[3],
                  {{0x80, 0, 0, 0}},
                  {{0, 0, 0, 0}},
                  {{0, 0, 0, 512u << 16}},
                  {{0, 0, 0, 512u << 16}}};
  Quad state[4];
  UNROLL
  for (uint i = 0; i < 16; ++i) state[i / 4].word[i % 4] = shavite_start[i];
  NO_UNROLL
  for (uint pair = 0; pair < 7; ++pair) {
    shavite_round(table, state, keys);
    shavite_expand_nonlinearly(table, keys, pair);
    shavite_round(table, state, keys);
    shavite_expand_linearly(keys);
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) message[i / 4].word[i % 4] = state[i / 4].word[i % 4] ^ shavite_start[i];
}

FUNCTION void shavite_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)one;
  SlotLanes lanes;
  split_lanes(slot, &lanes);
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    Quad quads[4];
    read_lane(&lanes, lane, quads);
    shavite_of_quads(aes_own_table(tables), quads);
    write_lane(&lanes, lane, quads);
  }
  join_lanes(&lanes, slot);
}
