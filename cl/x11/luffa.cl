#pragma once

// Luffa-512 of 64 bytes, after version 2 of the specification. The state is five parts of eight big-endian words.

#include "cl/aes/planes.cl"
#include "cl/prelude/multiplier.cl"

// The constants are two words for each part in each step.
enum { luffa_parts = 5, luffa_steps = 8, luffa_constant_words = 2 * luffa_parts * luffa_steps, luffa_table_words = 0 };

CONSTANT_ARRAY uint luffa_start[luffa_parts][8] = {
    {0x6d251e69, 0x44b051e0, 0x4eaa6fb4, 0xdbf78465, 0x6e292011, 0x90152df4, 0xee058139, 0xdef610bb},
    {0xc3b44b95, 0xd9d2f256, 0x70eee9a0, 0xde099fa3, 0x5d9b0557, 0x8fc944b3, 0xcf1ccf0e, 0x746cd581},
    {0xf7efc89d, 0x5dba5781, 0x04016ce5, 0xad659c05, 0x0306194f, 0x666d1836, 0x24aa230a, 0x8b264ae7},
    {0x858075d5, 0x36d79cce, 0xe571f7d7, 0x204b1f67, 0x35870c6a, 0x57e9e923, 0x14bcb808, 0x7cde72ce},
    {0x6c68e9be, 0x5ec41e22, 0xc825b7c7, 0xaffb4363, 0xf5df3999, 0x0fc688f1, 0xb07224cc, 0x03e86cea}};

// A polynomial over words, modulo x^8 + x^4 + x^3 + x + 1.
typedef struct {
  Word word[8];
} LuffaPart;

FUNCTION LuffaPart luffa_add(LuffaPart a, LuffaPart b) {
  UNROLL
  for (uint i = 0; i < 8; ++i) a.word[i] ^= b.word[i];
  return a;
}

FUNCTION LuffaPart luffa_double(LuffaPart a) {
  LuffaPart twice;
  UNROLL
  for (uint i = 0; i < 8; ++i) twice.word[i] = aes_doubled_plane(a.word, i);
  return twice;
}

FUNCTION LuffaPart luffa_sum(const LuffaPart* parts) {
  return luffa_add(luffa_add(luffa_add(parts[0], parts[1]), parts[2]), luffa_add(parts[3], parts[4]));
}

FUNCTION void luffa_inject(LuffaPart* parts, LuffaPart block) {
  const LuffaPart feedback = luffa_double(luffa_sum(parts));
  LuffaPart mixed[luffa_parts];
  UNROLL
  for (uint j = 0; j < luffa_parts; ++j) parts[j] = luffa_add(parts[j], feedback);
  UNROLL
  for (uint j = 0; j < luffa_parts; ++j) mixed[j] = luffa_add(luffa_double(parts[j]), parts[(j + 1) % luffa_parts]);
  UNROLL
  for (uint j = 0; j < luffa_parts; ++j) {
    parts[j] = luffa_add(luffa_add(luffa_double(mixed[j]), mixed[(j + 4) % luffa_parts]), block);
    block = luffa_double(block);
  }
}

// The S-box {13, 14, 0, 1, 5, 10, 7, 6, 11, 3, 9, 12, 15, 8, 2, 4}, in six operations of three inputs.
FUNCTION void luffa_sub_crumb(Word* x0, Word* x1, Word* x2, Word* x3) {
  const Word s = *x2 ^ (*x3 | *x0);
  const Word t = *x3 ^ (*x1 | *x0);
  *x3 = ~*x1 ^ (s & ~t);
  *x2 = xor_three(*x3, s, *x0);
  *x1 = ~t ^ (*x2 | *x3);
  *x0 = choose_bits(*x3, ~*x0, s);
}

FUNCTION void luffa_mix_word(Word* left, Word* right, uint one) {
  *right ^= *left;
  *left = xor_rotated(*right, *left, 2, one);
  *right = xor_rotated(*left, *right, 14, one);
  *left = xor_rotated(*right, *left, 10, one);
  *right = rotate_left(*right, 1);
}

FUNCTION void luffa_step(Word* x, GLOBAL const uint* constants, uint one) {
  luffa_sub_crumb(&x[0], &x[1], &x[2], &x[3]);
  luffa_sub_crumb(&x[5], &x[6], &x[7], &x[4]);
  UNROLL
  for (uint i = 0; i < 4; ++i) luffa_mix_word(&x[i], &x[4 + i], one);
  x[0] ^= constants[0];
  x[4] ^= constants[1];
}

FUNCTION void luffa_permute(LuffaPart* parts, GLOBAL const uint* constants, uint one) {
  UNROLL
  for (uint j = 1; j < luffa_parts; ++j) {
    UNROLL
    for (uint i = 4; i < 8; ++i) parts[j].word[i] = rotate_left(parts[j].word[i], j);
  }
  NO_UNROLL
  for (uint step = 0; step < luffa_steps; ++step) {
    UNROLL
    for (uint j = 0; j < luffa_parts; ++j, constants += 2) luffa_step(parts[j].word, constants, one);
  }
}

FUNCTION void luffa_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)tables;
  LuffaPart parts[luffa_parts];
  UNROLL
  for (uint i = 0; i < 8 * luffa_parts; ++i) parts[i / 8].word[i % 8] = luffa_start[i / 8][i % 8];
  // Two places make a queue. The message, the padding and two blank blocks leave it, and the digest's halves join it.
  LuffaPart queue[2];
  UNROLL
  for (uint i = 0; i < 16; ++i) queue[i / 8].word[i % 8] = reverse_lane_bytes(slot[i]);
  NO_UNROLL
  for (uint round = 0; round < 5; ++round) {
    luffa_inject(parts, queue[0]);
    luffa_permute(parts, constants, one);
    const LuffaPart next = {{round == 0 ? 1u << 31 : 0, 0, 0, 0, 0, 0, 0, 0}};
    queue[0] = queue[1];
    queue[1] = round < 3 ? next : luffa_sum(parts);
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = reverse_lane_bytes(queue[i / 8].word[i % 8]);
}
