#pragma once

// SHA-256, as cl/hash/contract.cl wants a hash. With an outer hash of its digest, it is SHA-256d or HMAC.

#include "cl/hash/contract.cl"
#include "cl/sha256/core.cl"

#if WORD_LANES > 1 && !defined(KEEP_HASH_UNROLLED)
#include "cl/sha256/rolled.cl"
#define SHA256_COMPRESS sha256_compress_rolled
#else
#define SHA256_COMPRESS sha256_compress
#endif

enum { hash_state_words = 8, hash_block_words = 16, hash_digest_words = 8, hash_table_words = 0 };
enum { hash_is_big_endian = 1 };

// Its parameters. With a key, its words are the inner and the outer state after the key's block.
enum { sha256_has_outer_hash, sha256_has_key };

typedef struct {
  Word state[hash_state_words];
  Word block[hash_block_words];
} Hash;

FUNCTION uint hash_block_bytes(const HashSetup* setup) {
  (void)setup;
  return 64;
}
FUNCTION uint hash_padding_bits(const HashSetup* setup) {
  (void)setup;
  return 1 + 64;
}
FUNCTION uint sha256_key_bits(const HashSetup* setup) { return 512 * setup->parameters.word[sha256_has_key]; }

FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  const ulong length = end.is_last ? sha256_key_bits(setup) + end.bits : 0;
  return closing_bit(end, index) | (index == 14 ? (uint)(length >> 32) : index == 15 ? (uint)length : 0);
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {}

FUNCTION void sha256_start_at(Word* state, const HashSetup* setup, uint first_word) {
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] = sha256_initial_state[i] + setup->zero;
  if (sha256_key_bits(setup) == 0) return;
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] = setup->words[first_word + i];
}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) { sha256_start_at(hash->state, setup, 0); }

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->block[index] = word; }

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  SHA256_COMPRESS(hash->state, hash->block, (uint)block.varying & sha256_all_vary, setup->one);
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  if (setup->parameters.word[sha256_has_outer_hash] == 0) return;
  UNROLL
  for (uint i = 0; i < 16; ++i) hash->block[i] = i < 8 ? hash->state[i % 8] : (Word)0;
  hash->block[8] = 0x80000000;
  hash->block[15] = sha256_key_bits(setup) + 256;
  sha256_start_at(hash->state, setup, 8);
  SHA256_COMPRESS(hash->state, hash->block, sha256_digest_varies, setup->one);
}

FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
