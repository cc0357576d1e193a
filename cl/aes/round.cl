#pragma once

// An AES round from one 1 KiB table in local memory, with rotations for the usual other three.

#include "cl/prelude/prelude.cl"

// Each entry is repeated for each memory bank, so that a lane reads only its own bank and no lookup waits.
#define AES_TABLE_COPIES (GROUP_SIZE < 32 ? 1 : 32)
enum { aes_table_entries = 256, aes_table_words = aes_table_entries * AES_TABLE_COPIES };

// The whole group calls this, and then a barrier.
FUNCTION void aes_fill_table(LOCAL uint* memory, GLOBAL const uint* entries) {
  // Neighbours start at different copies, and so in different banks.
  for (uint i = local_index(); i < aes_table_entries; i += GROUP_SIZE) {
    const uint entry = entries[i];
    for (uint copy = 0; copy < AES_TABLE_COPIES; ++copy)
      memory[i * AES_TABLE_COPIES + (copy ^ i % AES_TABLE_COPIES)] = entry;
  }
}

// The copy that this work-item reads.
FUNCTION LOCAL const uint* aes_own_table(LOCAL const uint* memory) { return memory + local_index() % AES_TABLE_COPIES; }

FUNCTION uint aes_entry(LOCAL const uint* table, uint column, uint row) {
  return look_up_byte(table, AES_TABLE_COPIES, column, row);
}

// What a byte adds to the column that ShiftRows takes it to.
FUNCTION uint aes_term(LOCAL const uint* table, uint column, uint row) {
  const uint entry = aes_entry(table, column, row);
#if WORD_LANES == 1
  return rotate_left(entry, 8 * row);
#else
  return rotate(entry, 8 * row);
#endif
}

FUNCTION uint aes_source_column(uint column, uint row, bool inverse) {
  return (inverse ? column - row : column + row) % 4;
}

FUNCTION Quad aes_round(LOCAL const uint* table, Quad state, Quad key, bool inverse) {
  UNROLL
  for (uint column = 0; column < 4; ++column) {
    UNROLL
    for (uint row = 0; row < 4; ++row)
      key.word[column] ^= aes_term(table, state.word[aes_source_column(column, row, inverse)], row);
  }
  return key;
}
