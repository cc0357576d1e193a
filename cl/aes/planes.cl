#pragma once

// Bytes of AES's field as bit planes.

#include "cl/prelude/prelude.cl"

// Transposes 32 by 32 bits. Word 8 k + i gets bit i of byte k of every word, and the other way.
FUNCTION void aes_transpose(Word* x) {
  UNROLL
  for (uint step = 0; step < 5; ++step) {
    UNROLL
    for (uint i = 0; i < 32; ++i) {
      if ((i >> step & 1) == 0) exchange_bits(&x[i], &x[i | 1u << step], 1u << step);
    }
    // Otherwise Intel's compiler merges the steps' masks, and runs out of registers.
    UNROLL
    for (uint i = 0; i < 32; ++i) x[i] = sealed(x[i]);
  }
}

// Bit `bit` of twice the byte whose planes are x.
FUNCTION Word aes_doubled_plane(const Word* x, uint bit) {
  if (bit == 0) return x[7];
  return (0x1b >> bit & 1) != 0 ? x[bit - 1] ^ x[7] : x[bit - 1];
}
