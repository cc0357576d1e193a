#pragma once

// CubeHash with any parameters, as cl/hash/setup.cl wants a hash.

#include "cl/cubehash/core.cl"
#include "cl/hash/setup.cl"

enum { hash_state_words = 32, hash_block_words = 32, hash_digest_words = 16, hash_length_bytes = 0 };
enum { hash_is_big_endian = 0 };

typedef struct {
  Word state[hash_state_words];
} Hash;

FUNCTION uint hash_block_bytes(const HashSetup* setup) { return setup->block_bytes; }

FUNCTION uint hash_closing_word(uint index, ulong bits) {
  (void)index;
  (void)bits;
  return 0;
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->state[index] ^= word; }

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, uint varying) {
  (void)varying;
  cubehash_rounds(hash->state, setup->block_rounds);
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) { cubehash_finish(hash->state, setup->final_rounds); }
