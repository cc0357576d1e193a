#pragma once

// A Merkle node from its two children, as sixteen big-endian words, which are used up.

#include "cl/sha256/core.cl"

FUNCTION void bitcoin_parent(Word* children, Word* parent, uint one) {
  Word inner[8];
  sha256_start(inner);
  sha256_compress(inner, children, sha256_all_vary, one);
  UNROLL
  for (uint i = 0; i < 16; ++i) children[i] = i == 0 ? 0x80000000 : i == 15 ? 64 * 8 : 0;
  sha256_compress(inner, children, 0, one);
  sha256_start(parent);
  sha256_absorb_digest(parent, inner, 32 * 8, one);
}

// The message is a byte of 1, then the children.
FUNCTION void rfc6962_parent(Word* children, Word* parent, uint one) {
  const Word last = children[15] << 24 | 0x800000;
  UNROLL
  for (uint i = 15; i > 0; --i) children[i] = children[i - 1] << 24 | children[i] >> 8;
  children[0] = 1u << 24 | children[0] >> 8;
  sha256_start(parent);
  sha256_compress(parent, children, sha256_all_vary, one);
  UNROLL
  for (uint i = 1; i < 16; ++i) children[i] = i == 15 ? 65 * 8 : 0;
  children[0] = last;
  sha256_compress(parent, children, 1, one);
}
