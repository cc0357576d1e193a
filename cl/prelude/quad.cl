#pragma once

// Sixteen bytes, as little-endian words.

#include "cl/prelude/primitives.cl"

typedef struct {
  uint word[4];
} Quad;

FUNCTION Quad xor_quads(Quad a, Quad b) {
  UNROLL
  for (uint i = 0; i < 4; ++i) a.word[i] ^= b.word[i];
  return a;
}

// Between little-endian and big-endian words.
FUNCTION Quad reverse_each_word(Quad quad) {
  UNROLL
  for (uint i = 0; i < 4; ++i) quad.word[i] = reverse_bytes(quad.word[i]);
  return quad;
}

// Drops the first byte, and puts `byte` last.
FUNCTION Quad shift_byte_in(Quad quad, uint byte) {
  UNROLL
  for (uint i = 0; i < 4; ++i) quad.word[i] = quad.word[i] >> 8 | (i < 3 ? quad.word[(i + 1) % 4] : byte) << 24;
  return quad;
}
