#pragma once

#include "cl/aes/last_round.cl"
#include "cl/aes/serial.cl"
#include "cl/user/types.cl"

// A key and a block are little-endian words. `rounds` is 10, 12 or 14, for a key of 4, 6 or 8 words. Make it a
// constant, so that the 4 * (rounds + 1) words of round keys can be registers.

enum { PK_AES_MAX_KEY_WORDS = 60, PK_AES_TABLE_WORDS = aes_table_words };

FUNCTION Quad aes_quad_at(const uint* words) {
  const Quad quad = {{words[0], words[1], words[2], words[3]}};
  return quad;
}

FUNCTION void aes_put_quad(Quad quad, uint* words) {
  UNROLL
  for (uint i = 0; i < 4; ++i) words[i] = quad.word[i];
}

FUNCTION void aes_block_by_table(LOCAL const uint* memory, const uint* keys, uint rounds, uint* block, bool inverse) {
  LOCAL const uint* const table = aes_own_table(memory);
  Quad state = xor_quads(aes_quad_at(block), aes_quad_at(keys));
  UNROLL_ON_GPU
  for (uint round = 1; round < rounds; ++round) state = aes_round(table, state, aes_quad_at(keys + 4 * round), inverse);
  aes_put_quad(aes_last_round(table, state, aes_quad_at(keys + 4 * rounds), inverse), block);
}

FUNCTION void pk_aes_expand_key(const pk_uint32* key, pk_uint32 rounds, pk_uint32* keys) {
  UNROLL_ON_GPU
  for (uint i = 0; i < rounds - 6; ++i) keys[i] = key[i];
  aes_expand_key(keys, rounds);
}

// The round keys that decryption takes. They lie apart from `keys`.
FUNCTION void pk_aes_invert_keys(const pk_uint32* keys, pk_uint32 rounds, pk_uint32* inverse_keys) {
  aes_invert_keys(keys, rounds, inverse_keys);
}

// In these and the two above, no branch and no address depends on a key or a block.
FUNCTION void pk_aes_encrypt(const pk_uint32* keys, pk_uint32 rounds, pk_uint32* block) {
  aes_put_quad(aes_block_serially(keys, rounds, aes_quad_at(block), false), block);
}

FUNCTION void pk_aes_decrypt(const pk_uint32* inverse_keys, pk_uint32 rounds, pk_uint32* block) {
  aes_put_quad(aes_block_serially(inverse_keys, rounds, aes_quad_at(block), true), block);
}

// The faster way looks secrets up in PK_AES_TABLE_WORDS of local memory, which serve one direction. Each of a group's
// `items` work-items calls this with its own number, and then a barrier.
FUNCTION void pk_aes_fill_table(LOCAL pk_uint32* table, bool decrypts, pk_uint32 item, pk_uint32 items) {
  for (uint byte = item; byte < aes_table_entries; byte += items) {
    const uint entry = aes_table_entry(byte, decrypts);
    // Each starts at its own bank.
    for (uint i = 0; i < AES_TABLE_COPIES; ++i) table[byte * AES_TABLE_COPIES + (byte + i) % AES_TABLE_COPIES] = entry;
  }
}

FUNCTION void pk_aes_encrypt_by_table(LOCAL const pk_uint32* table, const pk_uint32* keys, pk_uint32 rounds,
                                      pk_uint32* block) {
  aes_block_by_table(table, keys, rounds, block, false);
}

FUNCTION void pk_aes_decrypt_by_table(LOCAL const pk_uint32* table, const pk_uint32* inverse_keys, pk_uint32 rounds,
                                      pk_uint32* block) {
  aes_block_by_table(table, inverse_keys, rounds, block, true);
}
