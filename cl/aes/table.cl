// The table core: one 1 KiB table in local memory, with rotations for the usual other three.
//
// A core gives the modes AES_BATCH, FOR_EACH_BLOCK, AES_LOCAL_WORDS, aes_open, aes_blocks, aes_counter_cache and
// aes_counter_blocks.

// The blocks that a work-item does at once.
#define AES_BATCH 1
#define FOR_EACH_BLOCK(b) for (uint b = 0; b < 1; ++b)

// Each entry is repeated for each memory bank, so that a lane reads only its own bank and no lookup waits.
#define AES_TABLE_COPIES (GROUP_SIZE < 32 ? 1 : 32)
#define AES_LOCAL_WORDS (256 * AES_TABLE_COPIES)

// The last round's key is apart from the others, so that every key has a fixed register.
typedef struct {
  LOCAL const uint* table;
  uint keys[56];
  uint last[4];
  uint rounds;
} AesCore;

// The whole group calls this.
FUNCTION void aes_open(AesCore* core, LOCAL uint* memory, GLOBAL const uint* words) {
  GLOBAL const AesSchedule* schedule = (GLOBAL const AesSchedule*)words;
  for (uint i = local_index(); i < AES_LOCAL_WORDS; i += GROUP_SIZE) memory[i] = schedule->table[i / AES_TABLE_COPIES];
  core->table = memory;
  core->rounds = schedule->rounds;
  UNROLL
  for (uint i = 0; i < 56; ++i) core->keys[i] = schedule->keys[i];
  UNROLL
  for (uint i = 0; i < 4; ++i) core->last[i] = schedule->keys[4 * core->rounds + i];
  local_barrier();
}

FUNCTION uint aes_entry(const AesCore* core, uint column, uint row) {
  const uint address = scale_byte(column, row, 4 * AES_TABLE_COPIES, 4 * (local_index() % AES_TABLE_COPIES));
  return *(LOCAL const uint*)((LOCAL const uchar*)core->table + address);
}

// What a byte adds to the column that ShiftRows takes it to.
FUNCTION uint aes_term(const AesCore* core, uint column, uint row) {
  return rotate_left(aes_entry(core, column, row), 8 * row);
}

FUNCTION uint aes_source_column(uint column, uint row, bool inverse) {
  return (inverse ? column - row : column + row) % 4;
}

FUNCTION Quad aes_round(const AesCore* core, Quad state, uint round, bool inverse) {
  Quad next;
  UNROLL
  for (uint column = 0; column < 4; ++column) {
    next.word[column] = core->keys[4 * round + column];
    UNROLL
    for (uint row = 0; row < 4; ++row) {
      next.word[column] ^= aes_term(core, state.word[aes_source_column(column, row, inverse)], row);
    }
  }
  return next;
}

// The low half is the xor of the halves of `low`, and the high half that of `high`.
FUNCTION uint aes_fold_halves(uint low, uint high) {
  return choose_bits(0xffffu, low, high) ^ rotate_left(choose_bits(0xffffu, high, low), 16);
}

// The bare S-box bytes of four entries. A forward entry has the byte itself in rows 1 and 2. The bytes of an inverse
// entry are 14, 9, 13 and 11 times it, and those factors xor to 1.
FUNCTION uint aes_unmixed_column(const uint* e, bool inverse) {
  if (!inverse) {
    return choose_bits(0xffffu, choose_bits(0xffu, e[0] >> 8, e[1]), choose_bits(0xff0000u, e[2], e[3] << 8));
  }
  const uint even = aes_fold_halves(e[0], e[2]);
  const uint odd = aes_fold_halves(e[1], e[3]);
  return choose_bits(0x00ff00ffu, even ^ even >> 8, odd ^ odd << 8);
}

FUNCTION Quad aes_whiten(const AesCore* core, Quad state) {
  UNROLL
  for (uint column = 0; column < 4; ++column) state.word[column] ^= core->keys[column];
  return state;
}

// All rounds after the second.
FUNCTION Quad aes_later_rounds(const AesCore* core, Quad state, bool inverse) {
  UNROLL
  for (uint round = 3; round < 10; ++round) state = aes_round(core, state, round, inverse);
  if (core->rounds > 10) {
    state = aes_round(core, aes_round(core, state, 10, inverse), 11, inverse);
    if (core->rounds > 12) state = aes_round(core, aes_round(core, state, 12, inverse), 13, inverse);
  }
  Quad result;
  UNROLL
  for (uint column = 0; column < 4; ++column) {
    uint entries[4];
    UNROLL
    for (uint row = 0; row < 4; ++row) {
      entries[row] = aes_entry(core, state.word[aes_source_column(column, row, inverse)], row);
    }
    result.word[column] = core->last[column] ^ aes_unmixed_column(entries, inverse);
  }
  return result;
}

FUNCTION void aes_blocks(const AesCore* core, Quad* blocks, bool inverse) {
  const Quad first = aes_round(core, aes_whiten(core, blocks[0]), 1, inverse);
  blocks[0] = aes_later_rounds(core, aes_round(core, first, 2, inverse), inverse);
}

// Counters of one run differ only in bytes 14 and 15, and at a stride of 256 only in byte 14. Such a byte reaches one
// column in round 1, and one term of each column in round 2. The cache holds all the other terms of both rounds, so
// they take 10 or 5 lookups, not 32.
typedef struct {
  Quad first, second;
} AesCounterCache;

// Round 1 takes byte 15 to column 0, and byte 14 to column 1.
FUNCTION Quad aes_add_first_terms(const AesCore* core, uint number, uint stride, Quad first) {
  const uint last_column = reverse_bytes(number) ^ core->keys[3];
  if (stride != 256) first.word[0] ^= aes_term(core, last_column, 3);
  first.word[1] ^= aes_term(core, last_column, 2);
  return first;
}

FUNCTION Quad aes_add_second_terms(const AesCore* core, Quad first, uint stride, Quad second) {
  UNROLL
  for (uint row = 0; row < 4; ++row) {
    if (stride != 256) second.word[(0 - row) % 4] ^= aes_term(core, first.word[0], row);
    second.word[(1 - row) % 4] ^= aes_term(core, first.word[1], row);
  }
  return second;
}

// Adding a term again takes it out.
FUNCTION AesCounterCache aes_counter_cache(const AesCore* core, Quad counter, uint stride) {
  const Quad first = aes_round(core, aes_whiten(core, counter), 1, false);
  const AesCounterCache cache = {aes_add_first_terms(core, reverse_bytes(counter.word[3]), stride, first),
                                 aes_add_second_terms(core, first, stride, aes_round(core, first, 2, false))};
  return cache;
}

// Encrypts the counters of the run whose last words are number, number + stride, and so on.
FUNCTION void aes_counter_blocks(const AesCore* core, const AesCounterCache* cache, uint number, uint stride,
                                 Quad* blocks) {
  const Quad first = aes_add_first_terms(core, number, stride, cache->first);
  blocks[0] = aes_later_rounds(core, aes_add_second_terms(core, first, stride, cache->second), false);
}
