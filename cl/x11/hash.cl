#pragma once

// X11's first stage, BLAKE-512 of any message, as cl/hash/contract.cl wants a hash. A word's high half comes first.

#include "cl/hash/contract.cl"
#include "cl/x11/blake.cl"

enum { hash_state_words = 16, hash_block_words = 32, hash_digest_words = 16, hash_table_words = 0 };
enum { hash_is_big_endian = 1 };

typedef struct {
  Word state[hash_state_words];
  Word block[hash_block_words];
} Hash;

FUNCTION uint hash_block_bytes(const HashSetup* setup) {
  (void)setup;
  return 128;
}
FUNCTION uint hash_padding_bits(const HashSetup* setup) {
  (void)setup;
  return 2 + 128;
}

// A second one bit stands just before the length.
FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  (void)setup;
  const uint last = index == 27 ? 1 : index == 30 ? (uint)(end.bits >> 32) : index == 31 ? (uint)end.bits : 0;
  return closing_bit(end, index) | (end.is_last ? last : 0);
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) {
  (void)setup;
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = (uint)(blake_initial_state[i / 2] >> (i + 1) % 2 * 32);
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->block[index] = word; }

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  (void)setup;
  Word64 state[8];
  Word64 words[16];
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] = join_words(hash->state[2 * i], hash->state[2 * i + 1]);
  UNROLL
  for (uint i = 0; i < 16; ++i) words[i] = join_words(hash->block[2 * i], hash->block[2 * i + 1]);
  const Word64 bits = widen_word(block.bits);
  blake_compress(state, words, bits == 0 ? bits : bits + 1024 * block.number);
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i)
    hash->state[i] = i % 2 == 0 ? high_word(state[i / 2]) : low_word(state[i / 2]);
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  (void)hash;
  (void)setup;
}

FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
