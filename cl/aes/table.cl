// The AES block function by one 1 KiB table in local memory. Rotations stand for the usual other three.

// Each entry is repeated for each memory bank, so that a lane reads only its own bank and no lookup waits.
#define AES_TABLE_COPIES (GROUP_SIZE < 32 ? 1 : 32)
#define AES_TABLE_WORDS (256 * AES_TABLE_COPIES)

// The forward table, then the inverse one: what a byte in row 0 adds to its column. An item does four bytes.
KERNEL void aes_make_tables(ulong first_group, GLOBAL uint* tables, ulong tables_offset) {
  const uint first = 4 * (uint)item_index();
  if (first >= 256) return;
  const uint forward = aes_substitute(first * 0x01010101u + 0x03020100u);
  const uint inverse = aes_unsubstitute(first * 0x01010101u + 0x03020100u);
  for (uint i = 0; i < 4; ++i) {
    tables[tables_offset + first + i] = aes_mix_column(forward >> 8 * i & 255);
    tables[tables_offset + 256 + first + i] = aes_unmix_column(inverse >> 8 * i & 255);
  }
}

FUNCTION void aes_load_table(GLOBAL const uint* tables, bool inverse, LOCAL uint* table) {
  for (uint i = local_index(); i < AES_TABLE_WORDS; i += GROUP_SIZE) {
    table[i] = tables[(inverse ? 256 : 0) + i / AES_TABLE_COPIES];
  }
  local_barrier();
}

// The entries for the four bytes that ShiftRows brings to `column`.
FUNCTION Quad aes_look_up(LOCAL const uint* table, Quad state, uint column, bool inverse) {
  Quad entries;
  UNROLL
  for (uint row = 0; row < 4; ++row) {
    const uint source = state.word[(inverse ? column - row : column + row) % 4];
    const uint address = scale_byte(source, row, 4 * AES_TABLE_COPIES, 4 * (local_index() % AES_TABLE_COPIES));
    entries.word[row] = *(LOCAL const uint*)((LOCAL const uchar*)table + address);
  }
  return entries;
}

FUNCTION Quad aes_table_round(LOCAL const uint* table, Quad state, const uint* key, bool inverse) {
  Quad next;
  UNROLL
  for (uint column = 0; column < 4; ++column) {
    const Quad e = aes_look_up(table, state, column, inverse);
    next.word[column] =
        key[column] ^ e.word[0] ^ rotate_left(e.word[1], 8) ^ rotate_left(e.word[2], 16) ^ rotate_left(e.word[3], 24);
  }
  return next;
}

// The low half is the xor of the halves of `low`, and the high half that of `high`.
FUNCTION uint aes_fold_halves(uint low, uint high) {
  return choose_bits(0xffffu, low, high) ^ rotate_left(choose_bits(0xffffu, high, low), 16);
}

// The bare S-box bytes of four entries. A forward entry has the byte itself in rows 1 and 2. The bytes of an inverse
// entry are 14, 9, 13 and 11 times it, and those factors xor to 1.
FUNCTION uint aes_unmixed_column(Quad e, bool inverse) {
  if (!inverse) {
    return choose_bits(0xffffu, choose_bits(0xffu, e.word[0] >> 8, e.word[1]),
                       choose_bits(0xff0000u, e.word[2], e.word[3] << 8));
  }
  const uint even = aes_fold_halves(e.word[0], e.word[2]);
  const uint odd = aes_fold_halves(e.word[1], e.word[3]);
  return choose_bits(0x00ff00ffu, even ^ even >> 8, odd ^ odd << 8);
}

FUNCTION Quad aes_table_block(LOCAL const uint* table, const AesRoundKeys* keys, Quad state, bool inverse) {
  UNROLL
  for (uint column = 0; column < 4; ++column) state.word[column] ^= keys->word[column];
  UNROLL
  for (uint round = 1; round < 10; ++round) state = aes_table_round(table, state, keys->word + 4 * round, inverse);
  UNROLL
  for (uint round = 10; round < 14; round += 2) {
    if (round >= keys->rounds) break;
    state = aes_table_round(table, state, keys->word + 4 * round, inverse);
    state = aes_table_round(table, state, keys->word + 4 * round + 4, inverse);
  }
  Quad result;
  UNROLL
  for (uint column = 0; column < 4; ++column) {
    result.word[column] = keys->last[column] ^ aes_unmixed_column(aes_look_up(table, state, column, inverse), inverse);
  }
  return result;
}
