#pragma once

// Hashes a batch with any hash. Each lane of a work-item takes one message.

#include "cl/hash/load.cl"
#include "cl/hash/read_job.cl"
#include "cl/hash/store.cl"

FUNCTION void absorb_block(Hash* hash, const HashSetup* setup, uint lead_bytes, GLOBAL const uchar* bytes, ulong size,
                           const HashJob* job, const HashEnd* end, ulong block) {
  UNROLL
  for (uint piece = 0; piece < hash_block_words / 8; ++piece) {
    if (32 * piece >= hash_block_bytes(setup)) continue;
    const ulong at = block * hash_block_bytes(setup) + 32 * piece;
    uint lanes[8][WORD_LANES];
    NO_UNROLL
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      uint words[8] = {0};
      if (256 * piece < end[lane].held) load_piece(bytes, size, job[lane].start + at, words);
      if (piece == 0 && block == 0) words[0] &= ~(255 * lead_bytes);
      hash_pad_piece(setup, words, piece, end[lane]);
      UNROLL
      for (uint i = 0; i < 8; ++i) lanes[i][lane] = words[i];
    }
    UNROLL
    for (uint i = 0; i < 8; ++i) hash_absorb(hash, 8 * piece + i, word_from_lanes(lanes[i]));
  }
}

// A block that needs no padding, of records that start at multiples of 16 bytes. Its size is a multiple of 8.
FUNCTION void absorb_plain_block(Hash* hash, const HashSetup* setup, GLOBAL const uchar* bytes, const HashJob* job,
                                 ulong block) {
  UNROLL
  for (uint piece = 0; piece < hash_block_words / 8; ++piece) {
    if (32 * piece >= hash_block_bytes(setup)) continue;
    uint lanes[8][WORD_LANES];
    NO_UNROLL
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      GLOBAL const uchar* from = bytes + job[lane].start + block * hash_block_bytes(setup) + 32 * piece;
      uint words[8];
      hash_block_bytes(setup) % 32 == 0 ? load_aligned_piece(from, words)
                                        : load_pairs(from, hash_block_bytes(setup) - 32 * piece, words);
      UNROLL
      for (uint i = 0; i < 8; ++i) lanes[i][lane] = hash_word_order(words[i]);
    }
    UNROLL
    for (uint i = 0; i < 8; ++i) hash_absorb(hash, 8 * piece + i, word_from_lanes(lanes[i]));
  }
}

// A lane whose message has ended keeps its state.
FUNCTION void hash_block(Hash* hash, const HashSetup* setup, uint lead_bytes, GLOBAL const uchar* bytes, ulong size,
                         const HashJob* job, const ulong* blocks, ulong block, bool is_plain) {
  Word before[hash_state_words];
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) before[i] = hash->state[i];
  HashBlock whole = {block, (Word)(8 * hash_block_bytes(setup)), (Word)0, ALL_WORDS_VARY};
  Word going_on = ~0u;
  if (is_plain) {
    absorb_plain_block(hash, setup, bytes, job, block);
  } else {
    uint goes_on[WORD_LANES];
    HashEnd end[WORD_LANES];
    uint bits[WORD_LANES];
    uint is_last[WORD_LANES];
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      goes_on[lane] = WORD_LANES == 1 || block < blocks[lane] ? ~0u : 0;
      end[lane] = hash_end_at(setup, block, block + 1 == blocks[lane], job[lane].bits);
      bits[lane] = end[lane].held;
      is_last[lane] = end[lane].is_last ? ~0u : 0;
    }
    whole.bits = word_from_lanes(bits);
    whole.is_last = word_from_lanes(is_last);
    going_on = word_from_lanes(goes_on);
    absorb_block(hash, setup, lead_bytes, bytes, size, job, end, block);
  }
  hash_compress(hash, setup, whole);
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash->state[i] = choose_bits(going_on, hash->state[i], before[i]);
}

// Runs blocks first_block to end_block - 1 of the layout's messages or, if `listed`, of as many `jobs`. The state of a
// message that is longer waits in `states` for the next pass, and a message that ends gets its digest.
// `lead_bytes` is 1 if a zero byte goes before each message. Aligned records have `plain_blocks` that need no padding.
KERNEL void hash_messages(ulong first_group, const HashParameters parameters, uint one, uint lead_bytes,
                          uint digest_bytes, const HashLayout layout, uint listed, uint plain_blocks, ulong first_block,
                          ulong end_block, ulong size, GLOBAL const uint* words, ulong words_offset,
                          GLOBAL const uchar* bytes, ulong bytes_offset, GLOBAL const uint* offsets,
                          ulong offsets_offset, GLOBAL const uchar* validity, ulong validity_offset,
                          GLOBAL const ulong* jobs, ulong jobs_offset, GLOBAL uint* states, ulong states_offset,
                          GLOBAL uchar* digests, ulong digests_offset, GLOBAL uint* verdict, ulong verdict_offset) {
  OPEN_HASH(setup, parameters, words + words_offset, one, 0);
  const ulong first = item_index() * WORD_LANES;
  const ulong count = layout.count;
  if (first >= count) return;
  bytes += bytes_offset;
  if ((size_t)bytes % 16 != 0) plain_blocks = 0;
  HashJob job[WORD_LANES];
  ulong blocks[WORD_LANES];
  ulong most_blocks = 0;
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong place = min(first + lane, count - 1);
    if (listed != 0) {
      job[lane] = ((GLOBAL const HashJob*)(jobs + jobs_offset))[place];
    } else {
      job[lane] = read_job(&layout, offsets + offsets_offset, validity + validity_offset, 0, place);
      if (job[lane].index == NO_MESSAGE) report_bad_item(verdict + verdict_offset, (uint)place);
    }
    if (first + lane >= count) job[lane].index = NO_MESSAGE;
    job[lane].start -= lead_bytes;
    job[lane].bits += 8 * lead_bytes;
    blocks[lane] = hash_block_count(&setup, job[lane].bits);
    most_blocks = max(most_blocks, blocks[lane]);
    if (blocks[lane] > end_block) job[lane].index = NO_MESSAGE;
  }

  Hash hash;
  first_block == 0 ? hash_start(&hash, &setup) : load_state(states + states_offset, item_index(), hash.state);
  NO_UNROLL
  for (ulong block = first_block; block < min(most_blocks, end_block); ++block) {
    hash_block(&hash, &setup, lead_bytes, bytes, size, job, blocks, block, block < plain_blocks);
  }

  if (most_blocks > end_block) save_state(hash.state, states + states_offset, item_index());
  hash_finish(&hash, &setup);
  store_digests(&hash, digest_bytes, job, digests + digests_offset);
}
