#pragma once

// Hashes messages of one block each, as they lie. Finding and padding such a message is a third of its work in
// cl/hash/batch.cl. Here the padding comes from a table, and neighbouring lanes share the cache lines that they read.

#include "cl/hash/load.cl"
#include "cl/hash/read_job.cl"
#include "cl/hash/store.cl"

// The hash's words of a block at `start`, with anything past the message's end.
FUNCTION void load_block(GLOBAL const uchar* bytes, ulong size, ulong start, uint* words) {
  const uint reach = 4 * hash_block_words + 8;
  if (size > reach && start - 4 < size - reach) {
    const uint skew = (uint)((size_t)bytes + start) % 4;
    GLOBAL const uint* from = (GLOBAL const uint*)(bytes + (start - skew));
    UNROLL
    for (uint i = 0; i < hash_block_words; ++i) {
      words[i] = hash_is_big_endian != 0 ? big_endian_word_at(from[i], from[i + 1], skew)
                                         : funnel_right(from[i + 1], from[i], 8 * skew);
    }
  } else {
    UNROLL
    for (uint piece = 0; piece < hash_block_words / 8; ++piece)
      load_piece(bytes, size, start + 32 * piece, words + 8 * piece);
    UNROLL
    for (uint i = 0; i < hash_block_words; ++i) words[i] = hash_word_order(words[i]);
  }
}

// The table has two rows for each quad of the block: masks of the message's bits, and the padding. A row has a quad for
// each size up to a block's, so that lanes of any sizes read few cache lines.
FUNCTION void pad_block(GLOBAL const uchar* table, uint size, uint* words) {
  const uint row_bytes = 16 * (4 * hash_block_words + 1);
  UNROLL
  for (uint q = 0; q < hash_block_words / 4; ++q) {
    const Quad kept = load_aligned_quad(table + 16 * size + 2 * q * row_bytes);
    const Quad padding = load_aligned_quad(table + 16 * size + (2 * q + 1) * row_bytes);
    UNROLL
    for (uint i = 0; i < 4; ++i) words[4 * q + i] = (words[4 * q + i] & kept.word[i]) | padding.word[i];
  }
}

// The sizes of `paddings` count the lead byte. A message of more than `longest` bytes gets no digest here,
// and sets `some_left` unless it is null or bad.
KERNEL void hash_single_blocks(ulong first_group, const HashParameters parameters, uint one, uint lead_bytes,
                               uint digest_bytes, const HashLayout layout, uint longest, ulong size,
                               GLOBAL const uint* words, ulong words_offset, GLOBAL const uchar* bytes,
                               ulong bytes_offset, GLOBAL const uint* offsets, ulong offsets_offset,
                               GLOBAL const uchar* validity, ulong validity_offset, GLOBAL const uchar* paddings,
                               ulong paddings_offset, GLOBAL uchar* digests, ulong digests_offset,
                               GLOBAL uint* some_left, ulong some_left_offset, GLOBAL uint* verdict,
                               ulong verdict_offset) {
  OPEN_HASH(setup, parameters, words + words_offset, one, 0);
  const ulong first = item_index() * WORD_LANES;
  if (first >= layout.count) return;
  HashLayout plain = layout;
  plain.longest = longest;
  plain.has_bit_lengths = plain.has_validity = 0;
  HashJob job[WORD_LANES];
  uint bits[WORD_LANES];
  uint lanes[hash_block_words][WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong place = WORD_LANES == 1 ? first : min(first + lane, layout.count - 1);
    job[lane] = read_job(&plain, offsets + offsets_offset, 0, 0, place);
    if (job[lane].index == NO_MESSAGE) {
      const HashJob judged = read_job(&layout, offsets + offsets_offset, validity + validity_offset, 0, place);
      if (judged.index == NO_MESSAGE) report_bad_item(verdict + verdict_offset, (uint)place);
      if (judged.bits != 0) some_left[some_left_offset] = 1;
      if (WORD_LANES == 1) return;
    }
    bits[lane] = (uint)job[lane].bits + 8 * lead_bytes;
    uint block[hash_block_words];
    load_block(bytes + bytes_offset, size, job[lane].start - lead_bytes, block);
    pad_block(paddings + paddings_offset, bits[lane] / 8, block);
    UNROLL
    for (uint i = 0; i < hash_block_words; ++i) lanes[i][lane] = block[i];
  }

  Hash hash;
  hash_start(&hash, &setup);
  UNROLL
  for (uint i = 0; i < hash_block_words; ++i) hash_absorb(&hash, i, word_from_lanes(lanes[i]));
  const HashBlock only = {0, word_from_lanes(bits), (Word)~0u, ALL_WORDS_VARY};
  hash_compress(&hash, &setup, only);
  hash_finish(&hash, &setup);
  store_digests(&hash, digest_bytes, job, digests + digests_offset);
}
