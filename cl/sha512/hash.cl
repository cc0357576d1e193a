#pragma once

// SHA-512 and SHA-384, with or without HMAC, as cl/hash/contract.cl wants a hash. A word's high half comes first.

#include "cl/hash/contract.cl"
#include "cl/sha512/core.cl"

enum { hash_state_words = 16, hash_block_words = 32, hash_digest_words = 16, hash_table_words = 0 };
enum { hash_is_big_endian = 1 };

// Its parameters. With a key, its words are the inner and the outer state after the key's block.
enum { sha512_is_384, sha512_has_key };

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
  return 1 + 128;
}
FUNCTION uint sha512_key_bits(const HashSetup* setup) { return 1024 * setup->parameters.word[sha512_has_key]; }

FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  const ulong length = end.is_last ? sha512_key_bits(setup) + end.bits : 0;
  return closing_bit(end, index) | (index == 30 ? (uint)(length >> 32) : index == 31 ? (uint)length : 0);
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) {
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) {
    const ulong initial = sha512_initial_states[8 * setup->parameters.word[sha512_is_384] + i / 2];
    hash->state[i] = sha512_key_bits(setup) != 0 ? setup->words[i] : (uint)(i % 2 == 0 ? initial >> 32 : initial);
  }
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->block[index] = word; }

FUNCTION void sha512_compress_halves(Hash* hash) {
  Word64 state[8];
  Word64 block[16];
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] = join_words(hash->state[2 * i], hash->state[2 * i + 1]);
  UNROLL
  for (uint i = 0; i < 16; ++i) block[i] = join_words(hash->block[2 * i], hash->block[2 * i + 1]);
  sha512_compress(state, block);
  UNROLL
  for (uint i = 0; i < 16; ++i) hash->state[i] = i % 2 == 0 ? high_word(state[i / 2]) : low_word(state[i / 2]);
}

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  (void)setup;
  (void)block;
  sha512_compress_halves(hash);
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {
  if (sha512_key_bits(setup) == 0) return;
  const uint digest_bits = setup->parameters.word[sha512_is_384] != 0 ? 384 : 512;
  const HashEnd end = {digest_bits, digest_bits, digest_bits, true};
  UNROLL
  for (uint i = 0; i < hash_block_words; ++i) {
    hash->block[i] = i < 16 && 32 * i < digest_bits ? hash->state[i % 16] : (Word)hash_padding_word(setup, end, i);
  }
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = setup->words[hash_state_words + i];
  sha512_compress_halves(hash);
}

FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
