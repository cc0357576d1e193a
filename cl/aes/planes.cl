#pragma once

// Bytes of AES's field as bit planes.

#include "cl/prelude/prelude.cl"

#if WORD_LANES > 1
// Up to three steps of a transposition, on words that are `stride` apart.
FUNCTION void aes_exchange_among(Word* x, uint stride, uint steps) {
  UNROLL
  for (uint step = 0; step < 3; ++step) {
    UNROLL
    for (uint i = 0; i < 8; ++i) {
      if (step < steps && i >> steps == 0 && (i >> step & 1) == 0)
        exchange_bits(&x[i * stride], &x[(i | 1u << step) * stride], stride << step);
    }
  }
}

// The same as below. A CPU cannot keep all 32 words in registers anyway, and compiles these short loops much sooner.
FUNCTION void aes_transpose(Word* x) {
  NO_UNROLL
  for (uint first = 0; first < 32; first += 8) aes_exchange_among(x + first, 1, 3);
  NO_UNROLL
  for (uint first = 0; first < 8; ++first) aes_exchange_among(x + first, 8, 2);
}
#else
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
#endif

// Bit `bit` of twice the byte whose planes are x.
FUNCTION Word aes_doubled_plane(const Word* x, uint bit) {
  if (bit == 0) return x[7];
  return (0x1b >> bit & 1) != 0 ? x[bit - 1] ^ x[7] : x[bit - 1];
}
