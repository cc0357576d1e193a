#pragma once

// The last round, from the table of the others. It is for programs whose Word has one lane.

#include "cl/aes/round.cl"

// The bare S-box bytes of four entries, by a transposition. A forward entry has the byte itself in row 1. The bytes of
// an inverse entry are 14, 9, 13 and 11 times it, and those factors xor to 1.
FUNCTION uint aes_unmixed_column(uint* entries, bool inverse) {
  exchange_bits(&entries[0], &entries[2], 16);
  exchange_bits(&entries[1], &entries[3], 16);
  uint even = inverse ? entries[0] ^ entries[2] : entries[0];
  uint odd = inverse ? entries[1] ^ entries[3] : entries[1];
  exchange_bits(&even, &odd, 8);
  return inverse ? even ^ odd : odd;
}

FUNCTION Quad aes_last_round(LOCAL const uint* table, Quad state, Quad key, bool inverse) {
  Quad result;
  UNROLL
  for (uint column = 0; column < 4; ++column) {
    uint entries[4];
    UNROLL
    for (uint row = 0; row < 4; ++row) {
      entries[row] = aes_entry(table, state.word[aes_source_column(column, row, inverse)], row);
    }
    result.word[column] = key.word[column] ^ aes_unmixed_column(entries, inverse);
  }
  return result;
}
