#pragma once

// Blue Midnight Wish 512, after its specification for the second round of the SHA-3 competition.

#include "cl/x11/wide_words.cl"

// The specification's s0 to s5.
FUNCTION Word64 bmw_s(uint which, Word64 x) {
  switch (which) {
    case 0:
      return x >> 1 ^ x << 3 ^ rotate_left_64(x, 4) ^ rotate_left_64(x, 37);
    case 1:
      return x >> 1 ^ x << 2 ^ rotate_left_64(x, 13) ^ rotate_left_64(x, 43);
    case 2:
      return x >> 2 ^ x << 1 ^ rotate_left_64(x, 19) ^ rotate_left_64(x, 53);
    case 3:
      return x >> 2 ^ x << 2 ^ rotate_left_64(x, 28) ^ rotate_left_64(x, 59);
    default:
      return x >> (which - 3) ^ x;
  }
}

// f0, which gives the first sixteen words of q.
FUNCTION void bmw_mix(const Word64* h, const Word64* m, Word64* q) {
  Word64 x[16];
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] = m[i] ^ h[i];
  q[0] = x[5] - x[7] + x[10] + x[13] + x[14];
  q[1] = x[6] - x[8] + x[11] + x[14] - x[15];
  q[2] = x[0] + x[7] + x[9] - x[12] + x[15];
  q[3] = x[0] - x[1] + x[8] - x[10] + x[13];
  q[4] = x[1] + x[2] + x[9] - x[11] - x[14];
  q[5] = x[3] - x[2] + x[10] - x[12] + x[15];
  q[6] = x[4] - x[0] - x[3] - x[11] + x[13];
  q[7] = x[1] - x[4] - x[5] - x[12] - x[14];
  q[8] = x[2] - x[5] - x[6] + x[13] - x[15];
  q[9] = x[0] - x[3] + x[6] - x[7] + x[14];
  q[10] = x[8] - x[1] - x[4] - x[7] + x[15];
  q[11] = x[8] - x[0] - x[2] - x[5] + x[9];
  q[12] = x[1] + x[3] - x[6] - x[9] + x[10];
  q[13] = x[2] + x[4] + x[7] + x[10] + x[11];
  q[14] = x[3] - x[5] + x[8] - x[11] - x[12];
  q[15] = x[12] - x[4] - x[6] - x[9] + x[13];
  UNROLL
  for (uint i = 0; i < 16; ++i) q[i] = bmw_s(i % 5, q[i]) + h[(i + 1) % 16];
}

FUNCTION Word64 bmw_turned(const Word64* m, uint i) { return rotate_left_64(m[i % 16], i % 16 + 1); }

// f1, which gives the other sixteen.
FUNCTION void bmw_expand(const Word64* h, const Word64* m, Word64* q) {
  const uint turn[7] = {5, 11, 27, 32, 37, 43, 53};
  Word64 unturned[2];  // The sums of q[j], q[j + 2] and so on to q[j + 12], for even and odd j, kept as j moves on.
  UNROLL
  for (uint j = 0; j < 16; ++j) {
    const ulong constant_word = (j + 16) * (ulong)0x0555555555555555;
    Word64 sum = (bmw_turned(m, j) + bmw_turned(m, j + 3) - bmw_turned(m, j + 10) + constant_word) ^ h[(j + 7) % 16];
    if (j < 2) {
      UNROLL
      for (uint i = 0; i < 16; ++i) sum += bmw_s((i + 1) % 4, q[j + i]);
      unturned[j] = q[j + 2] + q[j + 4] + q[j + 6] + q[j + 8] + q[j + 10] + q[j + 12] + q[j + 14];
    } else {
      UNROLL
      for (uint i = 0; i < 7; ++i) sum += rotate_left_64(q[j + 2 * i + 1], turn[i]);
      sum += unturned[j % 2] + bmw_s(4, q[j + 14]) + bmw_s(5, q[j + 15]);
      unturned[j % 2] += q[j + 14] - q[j];
    }
    q[j + 16] = sum;
  }
}

// To the left, or by a negative count to the right.
FUNCTION Word64 bmw_shift(Word64 x, int bits) { return bits < 0 ? x >> (uint)-bits : x << (uint)bits; }

// f2, whose result replaces m.
FUNCTION void bmw_fold(const Word64* q, Word64* m) {
  const int high_shift[8] = {5, -7, -5, -1, -3, 6, -4, -11};
  const int q_shift[8] = {-5, 8, 5, 5, 0, -6, 6, 2};
  const int low_shift[8] = {8, -6, 6, 4, -3, -4, -7, -2};
  const Word64 low = q[16] ^ q[17] ^ q[18] ^ q[19] ^ q[20] ^ q[21] ^ q[22] ^ q[23];
  const Word64 high = low ^ q[24] ^ q[25] ^ q[26] ^ q[27] ^ q[28] ^ q[29] ^ q[30] ^ q[31];
  UNROLL
  for (uint i = 0; i < 8; ++i)
    m[i] = (bmw_shift(high, high_shift[i]) ^ bmw_shift(q[16 + i], q_shift[i]) ^ m[i]) + (low ^ q[24 + i] ^ q[i]);
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    m[8 + i] = rotate_left_64(m[(i + 4) % 8], 9 + i) + (high ^ q[24 + i] ^ m[8 + i]) +
               (bmw_shift(low, low_shift[i]) ^ q[16 + (i + 7) % 8] ^ q[8 + i]);
  }
}

// Both states of a one-block message count up from `first` by `step`. The next state replaces the block, m.
FUNCTION void bmw_compress(ulong first, ulong step, Word64* m) {
  Word64 h[16];
  Word64 q[32];
  UNROLL
  for (uint i = 0; i < 16; ++i) h[i] = first + i * step;
  bmw_mix(h, m, q);
  bmw_expand(h, m, q);
  bmw_fold(q, m);
}

enum { bmw_constant_words = 0, bmw_table_words = 0 };

FUNCTION void bmw_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)tables;
  (void)one;
  Word64 m[16];
  join_slot(slot, m);
  UNROLL
  for (uint i = 8; i < 16; ++i) m[i] = (ulong)(i == 8 ? 0x80 : i == 15 ? 512 : 0);
  bmw_compress(0x8081828384858687, 0x0808080808080808, m);
  bmw_compress(0xaaaaaaaaaaaaaaa0, 1, m);
  part_slot(m + 8, slot);
}
