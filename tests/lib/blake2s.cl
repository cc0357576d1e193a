#pragma once

// BLAKE2s-256, after RFC 7693, for the test of the hash contract. Unlike the library's hashes it has no padding, needs
// each block's place and whether it is the last, and keeps a table in local memory.

#include "cl/hash/contract.cl"
#include "cl/sha256/core.cl"

enum { hash_state_words = 8, hash_block_words = 16, hash_digest_words = 8, hash_table_words = 160 };
enum { hash_is_big_endian = 0 };

// Each round's order of the message's words, from the highest digit down.
CONSTANT_ARRAY ulong blake2s_orders[10] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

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
  return 0;
}
FUNCTION uint hash_padding_word(const HashSetup* setup, HashEnd end, uint index) {
  (void)setup;
  (void)end;
  (void)index;
  return 0;
}

FUNCTION void hash_fill_tables(const HashSetup* setup) {
  for (uint i = local_index(); i < hash_table_words; i += GROUP_SIZE) {
    setup->tables[i] = (uint)(blake2s_orders[i / 16] >> (60 - i % 16 * 4)) % 16;
  }
  group_barrier();
}

FUNCTION void hash_start(Hash* hash, const HashSetup* setup) {
  (void)setup;
  for (uint i = 0; i < 8; ++i) hash->state[i] = sha256_initial_state[i];
  hash->state[0] ^= 0x01010020u;
}

FUNCTION void hash_absorb(Hash* hash, uint index, Word word) { hash->block[index] = word; }

FUNCTION void hash_compress(Hash* hash, const HashSetup* setup, HashBlock block) {
  Word v[16];
  for (uint i = 0; i < 8; ++i) v[i] = hash->state[i];
  for (uint i = 0; i < 8; ++i) v[8 + i] = sha256_initial_state[i];
  v[12] ^= 64 * (uint)block.number + block.bits / 8;
  v[14] ^= block.is_last;
  NO_UNROLL
  for (uint step = 0; step < 160; ++step) {
    const uint a = step / 2 % 4;
    const uint slant = step / 8 % 2;
    const uint b = 4 + (a + slant) % 4;
    const uint c = 8 + (a + 2 * slant) % 4;
    const uint d = 12 + (a + 3 * slant) % 4;
    v[a] += v[b] + hash->block[setup->tables[step]];
    v[d] = rotate_right(v[d] ^ v[a], step % 2 == 0 ? 16 : 8);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], step % 2 == 0 ? 12 : 7);
  }
  for (uint i = 0; i < 8; ++i) hash->state[i] ^= v[i] ^ v[8 + i];
}

FUNCTION void hash_finish(Hash* hash, const HashSetup* setup) {}
FUNCTION Word hash_digest_word(const Hash* hash, uint index) { return hash->state[index]; }
