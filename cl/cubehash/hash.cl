#pragma once

// CubeHash with any parameters, as cl/hash/contract.cl wants a hash.

#include "cl/cubehash/core.cl"
#include "cl/hash/contract.cl"

enum { hash_state_words = 32, hash_block_words = 32, hash_digest_words = 16, hash_table_words = 0 };
enum { hash_is_big_endian = 0 };

// Its parameters. Its words are the state after the initial rounds.
enum { cubehash_block_bytes, cubehash_block_rounds, cubehash_final_rounds };

typedef struct {
  Word state[hash_state_words];
} Hash;

FUNCTION uint hash_block_bytes(const HashSetup* setup) { return setup->parameters.word[cubehash_block_bytes]; }
FUNCTION uint hash_padding_bits(const HashSetup* setup) {
  (void)setup;
  return 1;
}

FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  (void)setup;
  return end.place / 32 == index ? reverse_bytes(closing_bit(end, end.place / 32)) : 0;
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) {
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = setup->words[i];
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->state[index] ^= word; }

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  (void)block;
  cubehash_rounds(hash->state, setup->parameters.word[cubehash_block_rounds]);
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  cubehash_finish(hash->state, setup->parameters.word[cubehash_final_rounds]);
}

FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
