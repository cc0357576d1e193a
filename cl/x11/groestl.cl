#pragma once

// Groestl-512 of 64 bytes, after the specification of round 3, bitsliced within the one state.
//
// The 8 rows of 16 bytes are 32 planes: word 8 (row % 4) + bit holds that bit of two rows, four apart, in its halves.
// Column 0 is a half's top bit. The low halves have rows 0, 1, 6 and 3, for the reason at groestl_mix_bytes.

#include "cl/aes/planes.cl"
#include "cl/aes/sbox.cl"
#include "cl/prelude/gate.cl"
#include "cl/prelude/multiplier.cl"
#include "cl/prelude/unroll.cl"

enum { groestl_constant_words = 0, groestl_table_words = 0 };

FUNCTION uint groestl_low_row(uint pair) { return pair == 2 ? 6 : pair; }

// Where word i of a block stands before the transposition. It has half a column.
FUNCTION uint groestl_place(uint i) { return 16 * (i % 2) + 15 - i / 2; }

FUNCTION void groestl_swap_rows_2_and_6(Word* x) {
  UNROLL
  for (uint i = 16; i < 24; ++i) x[i] = rotate_left(x[i], 16);
}

// P adds 16 column + round to row 0. Q adds it to row 7, of bytes that were inverted in the step before.
FUNCTION void groestl_add_round_constant(Word* x, uint round, bool is_q) {
  UNROLL
  for (uint bit = 0; bit < 8; ++bit) {
    const uint plane = bit < 4 ? (round >> bit & 1) * 0xffff : 0xffffu / ((1u << (1u << bit % 4)) + 1);
    x[is_q ? 24 + bit : bit] ^= is_q ? plane << 16 : plane;
  }
}

FUNCTION uint groestl_shift(uint row, bool is_q) { return (is_q ? 0x6420b531u : 0xb6543210u) >> 4 * row & 15; }

FUNCTION void groestl_shift_bytes(Word* x, bool is_q, uint one) {
  UNROLL
  for (uint i = 0; i < 32; ++i) {
    const uint row = groestl_low_row(i / 8);
    x[i] = rotate_halves(x[i], groestl_shift(row, is_q), groestl_shift(row ^ 4, is_q), one);
  }
}

// Plane `bit` of y + 2 x + constant_byte.
FUNCTION Word groestl_add_doubled(const Word* y, const Word* x, uint constant_byte, uint bit) {
  const Word lower = bit > 0 ? x[(bit + 7) % 8] : 0;
  const Word reduced = (0x1b >> bit & 1) != 0 ? x[7] : 0;
  if ((constant_byte >> bit & 1) != 0) return xnor_three(y[bit], lower, reduced);
  return bit > 0 && (0x1b >> bit & 1) != 0 ? xor_three(y[bit], lower, reduced) : y[bit] ^ lower ^ reduced;
}

// Row r becomes y(r) + 2 (y(r + 3) + 2 z(r + 3)), where y sums rows r + {2, 4, 5, 6, 7} and z rows r + {0, 1, 3, 4}.
// y(r) and z(r + 3) share three rows. Taken in the order 0, 3, 6, 1, each row's y also serves the row before, and the
// fifth y is the first with its halves swapped.
FUNCTION void groestl_mix_bytes(Word* x, uint constant_byte, uint one) {
  Word y[5][8];
  Word z[4][8];
  UNROLL
  for (uint bit = 0; bit < 8; ++bit) {
    Word rows[8];
    UNROLL
    for (uint pair = 0; pair < 4; ++pair) {
      rows[groestl_low_row(pair)] = x[8 * pair + bit];
      rows[groestl_low_row(pair) ^ 4] = swap_halves(x[8 * pair + bit], one);
    }
    UNROLL
    for (uint n = 0; n < 4; ++n) {
      const uint r = 3 * n;
      const Word shared = xor_three(rows[(r + 4) % 8], rows[(r + 6) % 8], rows[(r + 7) % 8]);
      y[n][bit] = xor_three(shared, rows[(r + 2) % 8], rows[(r + 5) % 8]);
      z[n][bit] = shared ^ rows[(r + 3) % 8];
    }
    y[4][bit] = swap_halves(y[0][bit], one);
  }
  UNROLL
  for (uint n = 0; n < 4; ++n) {
    Word inner[8];
    UNROLL
    for (uint bit = 0; bit < 8; ++bit) inner[bit] = groestl_add_doubled(y[n + 1], z[n], 0, bit);
    UNROLL
    for (uint bit = 0; bit < 8; ++bit) x[3 * n % 4 * 8 + bit] = groestl_add_doubled(y[n], inner, constant_byte, bit);
  }
}

// Adds P or Q of x to `sum`, and uses x up.
FUNCTION void groestl_add_permuted(Word* sum, Word* x, bool is_q, uint one) {
  const uint inversion = is_q ? ~0u : 0;
  // Mixing takes the constant that the S-box's circuit leaves out to three times itself.
  const uint constant_byte = AES_SBOX_CONSTANT << 1 ^ AES_SBOX_CONSTANT ^ inversion;
  UNROLL
  for (uint i = 0; i < 32; ++i) x[i] ^= inversion;
  NO_UNROLL
  for (uint round = 0; round < 14; ++round) {
    groestl_add_round_constant(x, round, is_q);
    UNROLL_ON_GPU
    for (uint pair = 0; pair < 4; ++pair) aes_substitute_planes(x + 8 * pair);
    groestl_shift_bytes(x, is_q, one);
    groestl_mix_bytes(x, constant_byte, one);
  }
  UNROLL
  for (uint i = 0; i < 32; ++i) sum[i] ^= x[i] ^ inversion;
}

// The chaining value starts as the number 512: bit 1 of row 6, in the last column.
FUNCTION uint groestl_start(uint plane) { return plane == 8 * 2 + 1 ? 1 : 0; }

FUNCTION void groestl_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)tables;
  Word block[32];
  UNROLL
  for (uint i = 0; i < 16; ++i) {
    block[groestl_place(i)] = slot[i];
    block[groestl_place(16 + i)] = i == 0 ? 0x80 : i == 15 ? 1u << 24 : 0;  // The padding counts one block.
  }
  aes_transpose(block);
  groestl_swap_rows_2_and_6(block);

  Word chain[32];
  Word x[32];
  UNROLL
  for (uint i = 0; i < 32; ++i) {
    chain[i] = groestl_start(i);
    x[i] = block[i] ^ groestl_start(i);
  }
  groestl_add_permuted(chain, block, true, one);
  // P ends the compression, and is the output transformation too.
  NO_UNROLL
  for (uint pass = 0; pass < 2; ++pass) {
    groestl_add_permuted(chain, x, false, one);
    UNROLL
    for (uint i = 0; i < 32; ++i) x[i] = chain[i];
  }

  groestl_swap_rows_2_and_6(chain);
  aes_transpose(chain);
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = chain[groestl_place(16 + i)];
}
