#pragma once

// Keccak-512, with the padding that it had before it became SHA-3.

#include "cl/keccak/core.cl"
#include "cl/x11/wide_words.cl"

enum { keccak_constant_words = 0, keccak_table_words = 0 };

FUNCTION void keccak_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)constants;
  (void)tables;
  (void)one;
  Word64 a[keccak_lanes];
  join_slot(slot, a);
  a[8] = (ulong)0x8000000000000001;  // The rate's last lane holds both bits of the padding.
  UNROLL
  for (uint i = 9; i < keccak_lanes; ++i) a[i] = 0;
  keccak_permute(a);
  part_slot(a, slot);
}
