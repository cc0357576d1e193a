#pragma once

// BLAKE3 as cl/hash/contract.cl wants a hash: a message of one chunk, and 64 bytes of its output. cl/blake3/tree.cl has
// the kernels for more.
//
// A search's message may be any length, but its nonce lies in one chunk or two. The rest of the tree is constant, and
// comes as a path: the steps from those chunks to the root.

#include "cl/blake3/core.cl"
#include "cl/hash/contract.cl"

// The state is two chaining values: the chunk's own and, where there is a path, that of the chunk before it.
enum { hash_state_words = 16, hash_block_words = 16, hash_digest_words = 16, hash_table_words = 0 };
enum { hash_is_big_endian = 0 };

// Its parameters. Its words are the key, if the mode has one or there is a path, and then the path.
enum { blake3_mode, blake3_path_steps };

// A step is one of these words, and then a sibling's chaining value.
enum { blake3_join_left_sibling, blake3_join_right_sibling, blake3_swap_values, blake3_join_values };
enum { blake3_step_words = 9 };

typedef struct {
  Word state[hash_state_words];
  Word input[blake3_input_words];
} Hash;

FUNCTION uint hash_block_bytes(const HashSetup* setup) {
  (void)setup;
  return blake3_block_bytes;
}
FUNCTION uint hash_padding_bits(const HashSetup* setup) {
  (void)setup;
  return 0;
}

FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  (void)setup;
  (void)end;
  (void)index;
  return 0;
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) {
  blake3_load_key(hash->state, setup->parameters.word[blake3_mode], setup->words);
  UNROLL
  for (uint i = 8; i < hash_state_words; ++i) hash->state[i] = 0;
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->input[blake3_block_at + index] = word; }

FUNCTION void blake3_swap(Word* state) {
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    const Word first = state[i];
    state[i] = state[8 + i];
    state[8 + i] = first;
  }
}

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  const uint mode = setup->parameters.word[blake3_mode];
  const bool has_path = setup->parameters.word[blake3_path_steps] != 0;
  if (has_path && block.number % blake3_chunk_blocks == 0) {
    blake3_swap(hash->state);
    blake3_load_key(hash->state, mode, setup->words);
  }
  const Word is_root = has_path ? (Word)0 : block.is_last;
  UNROLL
  for (uint i = 0; i < 8; ++i) hash->input[i] = hash->state[i];
  blake3_set_counter(hash->input, block.number / blake3_chunk_blocks);
  hash->input[blake3_length_at] = block.bits / 8;
  hash->input[blake3_flags_at] =
      mode | blake3_block_flags((uint)block.number, block.is_last) | (is_root & (uint)blake3_root);
  Word output[16];
  blake3_compress(hash->input, output, setup->one);
  UNROLL
  for (uint i = 0; i < 8; ++i) hash->state[i] = output[i];
  if (!any_lane_at_most(~is_root, 0)) return;
  UNROLL
  for (uint i = 8; i < 16; ++i) hash->state[i] = output[i];
}

// After a path, only the first half of the output is there, which is all that a search reads.
FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  const uint steps = setup->parameters.word[blake3_path_steps];
  NO_UNROLL
  for (uint number = 0; number < steps; ++number) {
    GLOBAL const uint* step = setup->words + 8 + blake3_step_words * number;
    if (step[0] == blake3_swap_values) {
      blake3_swap(hash->state);
      continue;
    }
    blake3_start_parent(hash->input, setup->parameters.word[blake3_mode] | (number + 1 == steps ? blake3_root : 0),
                        setup->words);
    UNROLL
    for (uint i = 0; i < 8; ++i) {
      const Word other = step[0] == blake3_join_values ? hash->state[8 + i] : (Word)step[1 + i];
      hash->input[blake3_block_at + i] = step[0] == blake3_join_left_sibling ? other : hash->state[i];
      hash->input[blake3_block_at + 8 + i] = step[0] == blake3_join_left_sibling ? hash->state[i] : other;
    }
    Word output[16];
    blake3_compress(hash->input, output, setup->one);
    UNROLL
    for (uint i = 0; i < 8; ++i) hash->state[i] = output[i];
  }
}

FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
