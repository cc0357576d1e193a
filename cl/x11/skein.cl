#pragma once

// Skein-512-512, after version 1.3 of its specification.

#include "cl/x11/wide_words.cl"

// The state after the configuration block.
CONSTANT_ARRAY ulong skein_initial_state[8] = {0x4903adff749c51ce, 0x0d95de399746df03, 0x8fd1934127c79bce,
                                               0x9a255629ff352cb1, 0x5db62599df6ca7b0, 0xeabe394ca9d5c3f4,
                                               0x991112c71a75b523, 0xae18a40b660fcc33};

// Round `round` of each eight. After four, every word is in its place again.
FUNCTION void threefish_round(Word64* v, uint round) {
  const uint turn[8][4] = {{46, 36, 19, 37}, {33, 27, 14, 42}, {17, 49, 36, 39}, {44, 9, 54, 56},
                           {39, 30, 34, 24}, {13, 50, 10, 17}, {25, 29, 39, 43}, {8, 35, 56, 22}};
  const uint source[8] = {2, 1, 4, 7, 6, 5, 0, 3};
  Word64 mixed[8];
  UNROLL
  for (uint i = 0; i < 8; i += 2) {
    mixed[i] = v[i] + v[i + 1];
    mixed[i + 1] = rotate_left_64(v[i + 1], turn[round][i / 2]) ^ mixed[i];
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) v[i] = mixed[source[i]];
}

// Subkey s starts at word s of the key and of the tweak, so both move on by a word.
FUNCTION void threefish_add_subkey(Word64* v, Word64* key, ulong* tweak, uint number) {
  UNROLL
  for (uint i = 0; i < 8; ++i) v[i] += key[i];
  v[5] += tweak[0];
  v[6] += tweak[1];
  v[7] += (ulong)number;

  const Word64 first = key[0];
  UNROLL
  for (uint i = 0; i < 8; ++i) key[i] = key[i + 1];
  key[8] = first;
  const ulong third = tweak[0] ^ tweak[1];
  tweak[0] = tweak[1];
  tweak[1] = third;
}

// Takes in a string of one block, of which `size` bytes count.
FUNCTION void skein_absorb(Word64* state, const Word64* block, uint type, uint size) {
  ulong tweak[2] = {size, (ulong)(0xc0 | type) << 56};  // It is the first block and the last.
  Word64 key[9];
  key[8] = (ulong)0x1bd11bdaa9fc1a22;
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    key[i] = state[i];
    key[8] ^= state[i];
    state[i] = block[i];
  }
  NO_UNROLL
  for (uint subkey = 0; subkey < 18; subkey += 2) {
    UNROLL
    for (uint round = 0; round < 8; ++round) {
      if (round % 4 == 0) threefish_add_subkey(state, key, tweak, subkey + round / 4);
      threefish_round(state, round);
    }
  }
  threefish_add_subkey(state, key, tweak, 18);
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] ^= block[i];
}

enum { skein_constant_words = 0, skein_table_words = 0 };
enum { skein_message_type = 48, skein_output_type = 63 };

FUNCTION void skein_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)tables;
  (void)one;
  Word64 state[8];
  Word64 block[8];
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] = skein_initial_state[i];
  join_slot(slot, block);
  skein_absorb(state, block, skein_message_type, 64);
  UNROLL
  for (uint i = 0; i < 8; ++i) block[i] = 0;
  skein_absorb(state, block, skein_output_type, 8);
  part_slot(state, slot);
}
