#pragma once

// The table core: whole ciphers from the round of cl/aes/round.cl.
//
// A core gives the modes AES_BATCH, FOR_EACH_BLOCK, AES_LOCAL_WORDS, aes_open, aes_blocks, aes_counter_cache,
// aes_begin_counter and aes_end_counters.

#include "cl/aes/last_round.cl"
#include "cl/aes/layout.cl"
#include "cl/prelude/kernel.cl"

// The blocks that a work-item does at once.
#define AES_BATCH 1
#define FOR_EACH_BLOCK(b) \
  UNROLL                  \
  for (uint b = 0; b < AES_BATCH; ++b)

#define AES_LOCAL_WORDS aes_table_words

// Registers hold the keys that all sizes use. More would leave room for too few items to keep the table busy.
typedef struct {
  LOCAL const uint* table;
  GLOBAL const uchar* all_keys;
  Quad keys[10];
  Quad last;
  uint rounds;
} AesCore;

FUNCTION Quad aes_read_key(const AesCore* core, uint round) { return load_aligned_quad(core->all_keys + 16 * round); }

// The whole group calls this.
FUNCTION void aes_open(AesCore* core, LOCAL uint* memory, GLOBAL const uint* words) {
  GLOBAL const AesSchedule* schedule = (GLOBAL const AesSchedule*)words;
  core->table = aes_own_table(memory);
  core->all_keys = (GLOBAL const uchar*)schedule->keys;
  core->rounds = schedule->rounds;
  UNROLL
  for (uint round = 0; round < 10; ++round) core->keys[round] = aes_read_key(core, round);
  core->last = aes_read_key(core, core->rounds);
  aes_fill_table(memory, schedule->table);
  group_barrier();
}

FUNCTION void aes_round_of_all(const AesCore* core, Quad* blocks, Quad key, bool inverse) {
  FOR_EACH_BLOCK (b) blocks[b] = aes_round(core->table, blocks[b], key, inverse);
}

FUNCTION void aes_rounds_from(const AesCore* core, uint first, Quad* blocks, bool inverse) {
  UNROLL
  for (uint round = first; round < 10; ++round) aes_round_of_all(core, blocks, core->keys[round], inverse);
  NO_UNROLL
  for (uint round = 10; round < core->rounds; round += 2) {
    const Quad keys[2] = {aes_read_key(core, round), aes_read_key(core, round + 1)};
    aes_round_of_all(core, blocks, keys[0], inverse);
    aes_round_of_all(core, blocks, keys[1], inverse);
  }
  FOR_EACH_BLOCK (b) blocks[b] = aes_last_round(core->table, blocks[b], core->last, inverse);
}

FUNCTION void aes_blocks(const AesCore* core, Quad* blocks, bool inverse) {
  FOR_EACH_BLOCK (b) blocks[b] = xor_quads(blocks[b], core->keys[0]);
  aes_rounds_from(core, 1, blocks, inverse);
}

// Counters of one run differ only in bytes 14 and 15, and at a stride of 256 only in byte 14. Such a byte reaches one
// column in round 1, and one term of each column in round 2. The cache holds all the other terms of both rounds, so
// they take 10 or 5 lookups, not 32.
typedef struct {
  Quad first, second;
} AesCounterCache;

// Round 1 takes byte 15 to column 0, and byte 14 to column 1.
FUNCTION Quad aes_add_first_terms(const AesCore* core, uint number, uint stride, Quad first) {
  const uint last_column = reverse_bytes(number) ^ core->keys[0].word[3];
  if (stride != 256) first.word[0] ^= aes_term(core->table, last_column, 3);
  first.word[1] ^= aes_term(core->table, last_column, 2);
  return first;
}

FUNCTION Quad aes_add_second_terms(const AesCore* core, Quad first, uint stride, Quad second) {
  UNROLL
  for (uint row = 0; row < 4; ++row) {
    if (stride != 256) second.word[(0 - row) % 4] ^= aes_term(core->table, first.word[0], row);
    second.word[(1 - row) % 4] ^= aes_term(core->table, first.word[1], row);
  }
  return second;
}

// Adding a term again takes it out.
FUNCTION AesCounterCache aes_counter_cache(const AesCore* core, Quad counter, uint stride) {
  const Quad first = aes_round(core->table, xor_quads(counter, aes_read_key(core, 0)), aes_read_key(core, 1), false);
  const AesCounterCache cache = {
      aes_add_first_terms(core, reverse_bytes(counter.word[3]), stride, first),
      aes_add_second_terms(core, first, stride, aes_round(core->table, first, aes_read_key(core, 2), false))};
  return cache;
}

// The counter of the run whose last word is `number`, as aes_end_counters takes it.
FUNCTION Quad aes_begin_counter(const AesCore* core, const AesCounterCache* cache, uint number, uint stride) {
  return aes_add_second_terms(core, aes_add_first_terms(core, number, stride, cache->first), stride, cache->second);
}

FUNCTION void aes_end_counters(const AesCore* core, Quad* blocks) { aes_rounds_from(core, 3, blocks, false); }
