#pragma once

// SHA-256 as cl/hash/setup.cl wants a hash. With an outer hash it is SHA-256d or HMAC.

#include "cl/hash/setup.cl"
#include "cl/sha256/core.cl"

enum { hash_state_words = 8, hash_block_words = 16, hash_digest_words = 8, hash_length_bytes = 8 };
enum { hash_is_big_endian = 1 };

typedef struct {
  Word state[hash_state_words];
  Word block[hash_block_words];
} Hash;

FUNCTION uint hash_block_bytes(const HashSetup* setup) {
  (void)setup;
  return 64;
}

// What word `index` of the last block holds, beside the message and its one bit.
FUNCTION uint hash_closing_word(uint index, ulong bits) {
  return index == 14 ? (uint)(bits >> 32) : index == 15 ? (uint)bits : 0;
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->block[index] = word; }

// `varying` has a bit for each of the first sixteen words that changes in the caller's loop.
FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, uint varying) {
  sha256_compress(hash->state, hash->block, varying, setup->one);
}

// Leaves the digest at the start of the state.
FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  if (setup->outer_bits == 0) return;
  Word inner[8];
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    inner[i] = hash->state[i];
    hash->state[i] = setup->outer[i];
  }
  sha256_absorb_digest(hash->state, inner, setup->outer_bits, setup->one);
}
