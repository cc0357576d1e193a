#pragma once

// The sponge of SHA-3 and Keccak, with or without HMAC, as cl/hash/contract.cl wants a hash. A lane's low half comes
// first.

#include "cl/hash/contract.cl"
#include "cl/keccak/core.cl"

enum { hash_state_words = 2 * keccak_lanes, hash_block_words = 40, hash_digest_words = 16, hash_table_words = 0 };
enum { hash_is_big_endian = 0 };

// Its parameters. With a key, its words are the inner and the outer state after the key's block.
enum { keccak_is_512, keccak_first_padding_byte, keccak_has_key };

typedef struct {
  Word state[hash_state_words];
} Hash;

// The rate: the state, less twice the digest.
FUNCTION uint hash_block_bytes(const HashSetup* setup) { return setup->parameters.word[keccak_is_512] != 0 ? 72 : 136; }
FUNCTION uint hash_padding_bits(const HashSetup* setup) {
  (void)setup;
  return 8;
}

FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  const uint first = end.place / 32 == index ? setup->parameters.word[keccak_first_padding_byte] << end.place % 32 : 0;
  return first | (end.is_last && 4 * (index + 1) == hash_block_bytes(setup) ? 0x80000000u : 0);
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) {
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = 0;
  if (setup->parameters.word[keccak_has_key] == 0) return;
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = setup->words[i];
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->state[index] ^= word; }

FUNCTION void keccak_permute_halves(Hash* hash) {
  Word64 a[keccak_lanes];
  UNROLL
  for (uint i = 0; i < keccak_lanes; ++i) a[i] = join_words(hash->state[2 * i + 1], hash->state[2 * i]);
  keccak_permute(a);
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = i % 2 == 0 ? low_word(a[i / 2]) : high_word(a[i / 2]);
}

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  (void)setup;
  (void)block;
  keccak_permute_halves(hash);
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  if (setup->parameters.word[keccak_has_key] == 0) return;
  const uint digest_bits = setup->parameters.word[keccak_is_512] != 0 ? 512 : 256;
  const HashEnd end = {digest_bits, digest_bits, digest_bits, true};
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) {
    const Word word = 32 * i < digest_bits ? hash->state[i] : (Word)hash_padding_word(setup, end, i);
    hash->state[i] = word ^ setup->words[hash_state_words + i];
  }
  keccak_permute_halves(hash);
}

FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
