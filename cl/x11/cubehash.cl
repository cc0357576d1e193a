#pragma once

// CubeHash16/32-512.

#include "cl/cubehash/core.cl"

// What cubehash_start gives after its 160 rounds, which would nearly double the work.
CONSTANT_ARRAY uint cubehash_initial_state[32] = {
    0x2aea2a61, 0x50f494d4, 0x2d538b8b, 0x4167d83e, 0x3fee2313, 0xc701cf8c, 0xcc39968e, 0x50ac5695,
    0x4d42c787, 0xa647a8b3, 0x97cf0bef, 0x825b4537, 0xeef864d2, 0xf22090c4, 0xd0e5cd33, 0xa23911ae,
    0xfcd398d9, 0x148fe485, 0x1b017bef, 0xb6444532, 0x6a536159, 0x2ff5781c, 0x91fa7934, 0x0dbadea9,
    0xd65c8a2b, 0xa5a70e75, 0xb1c62456, 0xbc796576, 0x1921c8f7, 0xe7989af1, 0x7795d246, 0xd43e3b44};

enum { cubehash_constant_words = 0, cubehash_table_words = 0 };

FUNCTION void cubehash_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)tables;
  (void)one;
  Word x[32];
  UNROLL
  for (uint i = 0; i < 32; ++i) x[i] = cubehash_initial_state[i];
  UNROLL
  for (uint block = 0; block < 2; ++block) {
    UNROLL
    for (uint i = 0; i < 8; ++i) x[i] ^= slot[8 * block + i];
    cubehash_rounds(x, 16);
  }
  x[0] ^= 0x80;
  cubehash_rounds(x, 16);
  cubehash_finish(x, 160);
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = x[i];
}
