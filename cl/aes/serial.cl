#pragma once

// AES a block at a time, after FIPS 197, for the host and users' kernels: the key schedule, the tables, and CBC.
// A word is a column, with row 0 in its low byte. No branch and no address here depends on the data.

#include "cl/aes/round.cl"
#include "cl/aes/sbox.cl"
#include "cl/prelude/unroll.cl"

FUNCTION uint aes_double(uint x) { return (x & 0x7f7f7f7fu) << 1 ^ (x >> 7 & 0x01010101u) * 0x1b; }

FUNCTION uint aes_mix_column(uint x) {
  const uint next = rotate_right(x, 8);
  return aes_double(x ^ next) ^ next ^ rotate_right(x ^ next, 16);
}

// The inverse polynomial is the forward one times 4y^2 + 5.
FUNCTION uint aes_unmix_column(uint x) { return aes_mix_column(x ^ aes_double(aes_double(x ^ rotate_right(x, 16)))); }

// Word i gets bit i of all sixteen bytes in its low nibbles, and bit 4 + i in its high ones. Twice, it undoes itself.
FUNCTION void aes_gather_bits(Word* x) {
  exchange_bits(&x[0], &x[1], 1);
  exchange_bits(&x[2], &x[3], 1);
  exchange_bits(&x[0], &x[2], 2);
  exchange_bits(&x[1], &x[3], 2);
}

FUNCTION Quad aes_substitute(Quad state, bool inverse) {
  const uint bytes = AES_SBOX_CONSTANT * 0x01010101u;
  const Quad offset = {{bytes, bytes, bytes, bytes}};
  if (inverse) state = xor_quads(state, offset);
  aes_gather_bits(state.word);
  Word planes[8];
  UNROLL
  for (uint i = 0; i < 8; ++i) planes[i] = state.word[i % 4] >> (i & 4);
  inverse ? aes_unsubstitute_planes(planes) : aes_substitute_planes(planes);
  UNROLL
  for (uint i = 0; i < 4; ++i) state.word[i] = choose_bits(0x0f0f0f0fu, planes[i], planes[4 + i] << 4);
  aes_gather_bits(state.word);
  return inverse ? state : xor_quads(state, offset);
}

FUNCTION uint aes_substitute_word(uint word) {
  const Quad state = {{word, 0, 0, 0}};
  return aes_substitute(state, false).word[0];
}

// The first `rounds` - 6 words of `keys` hold the key.
FUNCTION void aes_expand_key(uint* keys, uint rounds) {
  const uint key_words = rounds - 6;
  uint round_constant = 1;
  UNROLL_ON_GPU
  for (uint first = key_words; first < 4 * (rounds + 1); first += key_words) {
    keys[first] = keys[first - key_words] ^ aes_substitute_word(rotate_right(keys[first - 1], 8)) ^ round_constant;
    round_constant = aes_double(round_constant);
    UNROLL
    for (uint place = 1; place < 8; ++place) {
      const uint i = first + place;
      if (place >= key_words || i >= 4 * (rounds + 1)) continue;
      keys[i] = keys[i - key_words] ^ (key_words == 8 && place == 4 ? aes_substitute_word(keys[i - 1]) : keys[i - 1]);
    }
  }
}

// The keys of FIPS 197's equivalent inverse cipher, whose rounds have the forward cipher's shape.
FUNCTION void aes_invert_keys(const uint* forward, uint rounds, uint* inverse) {
  UNROLL_ON_GPU
  for (uint i = 0; i < 4 * (rounds + 1); ++i) {
    const uint word = forward[4 * (rounds - i / 4) + i % 4];
    inverse[i] = i < 4 || i >= 4 * rounds ? word : aes_unmix_column(word);
  }
}

// What a byte in row 0 adds to its column in a round.
FUNCTION uint aes_table_entry(uint byte, bool inverse) {
  const Quad state = {{byte, 0, 0, 0}};
  const uint substituted = aes_substitute(state, inverse).word[0] & 255;
  return inverse ? aes_unmix_column(substituted) : aes_mix_column(substituted);
}

FUNCTION Quad aes_block_serially(const uint* keys, uint rounds, Quad state, bool inverse) {
  UNROLL
  for (uint column = 0; column < 4; ++column) state.word[column] ^= keys[column];
  UNROLL_ON_GPU
  for (uint round = 1; round <= rounds; ++round) {
    const Quad bytes = aes_substitute(state, inverse);
    UNROLL
    for (uint column = 0; column < 4; ++column) {
      uint word = 0;
      UNROLL
      for (uint row = 0; row < 4; ++row) word |= bytes.word[aes_source_column(column, row, inverse)] & 0xffu << 8 * row;
      if (round < rounds) word = inverse ? aes_unmix_column(word) : aes_mix_column(word);
      state.word[column] = word ^ keys[4 * round + column];
    }
  }
  return state;
}

// CBC's encryption of `count` blocks, which gives the last of them.
FUNCTION Quad aes_chain(const uint* keys, uint rounds, Quad link, const uchar* in, uchar* out, ulong count) {
  for (; count > 0; --count, in += 16, out += 16) {
    for (uint i = 0; i < 16; ++i) link.word[i / 4] ^= (uint)in[i] << i % 4 * 8;
    link = aes_block_serially(keys, rounds, link, false);
    for (uint i = 0; i < 16; ++i) out[i] = (uchar)(link.word[i / 4] >> i % 4 * 8);
  }
  return link;
}
