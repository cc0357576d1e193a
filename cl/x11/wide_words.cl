#pragma once

// A slot as eight little-endian words of 64 bits.

#include "cl/prelude/prelude.cl"

FUNCTION void join_slot(const Word* slot, Word64* wide) {
  UNROLL
  for (uint i = 0; i < 8; ++i) wide[i] = join_words(slot[2 * i + 1], slot[2 * i]);
}

FUNCTION void part_slot(const Word64* wide, Word* slot) {
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = i % 2 == 0 ? low_word(wide[i / 2]) : high_word(wide[i / 2]);
}
