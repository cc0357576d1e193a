#pragma once

// BLAKE-512 with no salt, after its specification for the final round of the SHA-3 competition.

#include "cl/prelude/prelude.cl"

// As SHA-512's.
CONSTANT_ARRAY ulong blake_initial_state[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                               0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                               0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// The first digits of pi's fraction.
CONSTANT_ARRAY ulong blake_constants[16] = {
    0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
    0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
    0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69};

// Each permutation's sixteen values are its hex digits.
CONSTANT_ARRAY ulong blake_sigma[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                        0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                        0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

FUNCTION Word64 blake_message_word(const Word64* block, ulong sigma, uint place) {
  return block[sigma >> (60 - 4 * place) & 15] ^ blake_constants[sigma >> (60 - 4 * (place ^ 1)) & 15];
}

FUNCTION void blake_half_g(Word64* a, Word64* b, Word64* c, Word64* d, Word64 word, uint d_turn, uint b_turn) {
  *a += *b + word;
  *d = rotate_right_64(*d ^ *a, d_turn);
  *c += *d;
  *b = rotate_right_64(*b ^ *c, b_turn);
}

// G on the four columns, and then on the four diagonals.
FUNCTION void blake_round(Word64* v, const Word64* block, ulong sigma) {
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    Word64* a = &v[i % 4];
    Word64* b = &v[4 + (i + i / 4) % 4];
    Word64* c = &v[8 + (i + i / 4 * 2) % 4];
    Word64* d = &v[12 + (i + i / 4 * 3) % 4];
    blake_half_g(a, b, c, d, blake_message_word(block, sigma, 2 * i), 32, 25);
    blake_half_g(a, b, c, d, blake_message_word(block, sigma, 2 * i + 1), 16, 11);
  }
}

// `counter` has the message's bits up to this block's end, or 0 if the block holds none.
FUNCTION void blake_compress(Word64* state, Word64* block, Word64 counter) {
  Word64 v[16];
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    v[i] = state[i];
    v[8 + i] = blake_constants[i];
  }
  v[12] ^= counter;
  v[13] ^= counter;
#if WORD_LANES == 1  // A GPU cannot index its registers. A CPU has the block in memory anyway.
  UNROLL
#else
  NO_UNROLL
#endif
  for (uint round = 0; round < 16; ++round) {
    blake_round(v, block, blake_sigma[round % 10]);
    if (round % 2 == 0) continue;
    // Or a compiler keeps the first six rounds' words in registers for the last six.
    UNROLL
    for (uint i = 0; i < 16; ++i) block[i] = join_words(sealed(high_word(block[i])), sealed(low_word(block[i])));
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] ^= v[i] ^ v[8 + i];
}

enum { blake_constant_words = 0, blake_table_words = 0 };

FUNCTION void blake_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)tables;
  (void)one;
  const ulong padding[8] = {0x8000000000000000, 0, 0, 0, 0, 1, 0, 512};
  Word64 state[8];
  Word64 block[16];
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    state[i] = blake_initial_state[i];
    block[i] = join_words(reverse_lane_bytes(slot[2 * i]), reverse_lane_bytes(slot[2 * i + 1]));
    block[8 + i] = padding[i];
  }
  blake_compress(state, block, (Word64)512);
  UNROLL
  for (uint i = 0; i < 16; ++i)
    slot[i] = reverse_lane_bytes(i % 2 == 0 ? high_word(state[i / 2]) : low_word(state[i / 2]));
}
