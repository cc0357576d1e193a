#pragma once

// BLAKE3's compression function, and the inputs that its tree gives it. `one` is as add_on_idle_pipe takes it.

#include "cl/prelude/prelude.cl"

enum { blake3_block_bytes = 64, blake3_chunk_blocks = 16, blake3_chunk_bytes = 1024, blake3_node_bytes = 32 };

// Flags. The last three are modes, which hold for a whole message.
enum {
  blake3_chunk_start = 1,
  blake3_chunk_end = 2,
  blake3_parent = 4,
  blake3_root = 8,
  blake3_keyed_hash = 16,
  blake3_derive_key_context = 32,
  blake3_derive_key_material = 64
};

// The words of an input. It starts with the chaining value, of eight.
enum {
  blake3_block_at = 8,
  blake3_counter_at = 24,
  blake3_length_at = 26,
  blake3_flags_at = 27,
  blake3_input_words = 28
};

// It is SHA-256's first state.
FUNCTION uint blake3_iv(uint index) {
  const uint words[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  return words[index];
}

// Two of the modes have a key, and the others the IV in its place.
FUNCTION void blake3_load_key(Word* chain, uint mode, GLOBAL const uint* key) {
  UNROLL
  for (uint i = 0; i < 8; ++i) chain[i] = blake3_iv(i);
  if ((mode & (blake3_keyed_hash | blake3_derive_key_material)) == 0) return;
  UNROLL
  for (uint i = 0; i < 8; ++i) chain[i] = key[i];
}

// For block `number` of a message or of a chunk. `is_last` is all ones, or zero.
FUNCTION Word blake3_block_flags(uint number, Word is_last) {
  const uint place = number % blake3_chunk_blocks;
  const uint flags = (place == 0 ? blake3_chunk_start : 0) | (place == blake3_chunk_blocks - 1 ? blake3_chunk_end : 0);
  return flags | (is_last & (uint)blake3_chunk_end);
}

FUNCTION void blake3_set_counter(Word* input, ulong counter) {
  input[blake3_counter_at] = (uint)counter;
  input[blake3_counter_at + 1] = (uint)(counter >> 32);
}

// All but the block, which is the two children.
FUNCTION void blake3_start_parent(Word* input, uint mode, GLOBAL const uint* key) {
  blake3_load_key(input, mode, key);
  blake3_set_counter(input, 0);
  input[blake3_length_at] = blake3_block_bytes;
  input[blake3_flags_at] = mode | blake3_parent;
}

// Half of the function G.
FUNCTION void blake3_mix(Word* a, Word* b, Word* c, Word* d, Word word, uint d_turn, uint b_turn, uint one) {
  *a = add_on_idle_pipe(*b, add_on_idle_pipe(word, *a, one), one);
  *d = rotate_right(*d ^ *a, d_turn);
  *c = add_on_idle_pipe(*d, *c, one);
  *b = rotate_right(*b ^ *c, b_turn);
}

// The columns, and then the diagonals.
FUNCTION void blake3_round(Word* v, const Word* block, uint one) {
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    const uint slant = i / 4;
    Word* b = v + 4 + (i + slant) % 4;
    Word* c = v + 8 + (i + 2 * slant) % 4;
    Word* d = v + 12 + (i + 3 * slant) % 4;
    blake3_mix(v + i % 4, b, c, d, block[2 * i], 16, 12, one);
    blake3_mix(v + i % 4, b, c, d, block[2 * i + 1], 8, 7, one);
  }
}

#if WORD_LANES > 1 && !defined(KEEP_HASH_UNROLLED)
// The block's words after each count of permutations. A CPU has them in memory anyway, and compiles a loop much sooner.
CONSTANT_ARRAY uchar blake3_order[7][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8},
    {3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1}, {10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6},
    {12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4}, {9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7},
    {11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13}};

FUNCTION void blake3_rounds(Word* v, Word* block, uint one) {
  NO_UNROLL
  for (uint round = 0; round < 7; ++round) {
    Word words[16];
    UNROLL
    for (uint i = 0; i < 16; ++i) words[i] = block[blake3_order[round][i]];
    blake3_round(v, words, one);
  }
}
#else
FUNCTION void blake3_permute(Word* block) {
  const uint source[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
  Word before[16];
  UNROLL
  for (uint i = 0; i < 16; ++i) before[i] = block[i];
  UNROLL
  for (uint i = 0; i < 16; ++i) block[i] = before[source[i]];
}

FUNCTION void blake3_rounds(Word* v, Word* block, uint one) {
  UNROLL
  for (uint round = 0; round < 7; ++round) {
    blake3_round(v, block, one);
    blake3_permute(block);
  }
}
#endif

// Gives sixteen words. The first eight are the next chaining value, and only a root's output has the others.
FUNCTION void blake3_compress(const Word* input, Word* v, uint one) {
  Word block[16];
  UNROLL
  for (uint i = 0; i < 16; ++i) block[i] = input[blake3_block_at + i];
  UNROLL
  for (uint i = 0; i < 8; ++i) v[i] = input[i];
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    v[8 + i] = blake3_iv(i);
    v[12 + i] = input[blake3_counter_at + i];
  }
  blake3_rounds(v, block, one);
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    v[i] ^= v[8 + i];
    v[8 + i] ^= input[i];
  }
}
