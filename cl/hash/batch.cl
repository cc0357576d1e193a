#pragma once

// Hashes a batch with any hash. Each lane of a work-item takes one message.

#include "cl/hash/engine.cl"
#include "cl/hash/jobs.cl"

// The 32 bytes at `at`, which may be below zero, modulo 2^64. Those outside the first `size` read as zeros.
//
// Neighbouring items read far apart, so each load costs a whole cache access. Whatever the alignment, this takes three
// at most, and sorts the bytes out in registers.
FUNCTION void load_piece(GLOBAL const uchar* bytes, ulong size, ulong at, uint* words) {
  const uint skew = (uint)((size_t)bytes + at) % 16;
  at -= skew;
  Quad quad[3] = {{{0}}};
  if (size >= 48 && at <= size - 48) {
    quad[0] = load_aligned_quad(bytes + at);
    quad[1] = load_aligned_quad(bytes + at + 16);
    if (skew != 0) quad[2] = load_aligned_quad(bytes + at + 32);
  } else {
    NO_UNROLL
    for (uint i = 0; i < 48; ++i, ++at) {
      quad[0] = shift_byte_in(quad[0], quad[1].word[0]);
      quad[1] = shift_byte_in(quad[1], quad[2].word[0]);
      quad[2] = shift_byte_in(quad[2], at < size ? bytes[at] : 0);
    }
  }

  uint raw[12];
  UNROLL
  for (uint i = 0; i < 12; ++i) raw[i] = quad[i / 4].word[i % 4];
  if (skew != 0) {
    const uint by_two = 0 - (skew >> 3);
    const uint by_one = 0 - (skew >> 2 & 1);
    UNROLL
    for (uint i = 0; i < 10; ++i) raw[i] ^= by_two & (raw[i] ^ raw[i + 2]);
    UNROLL
    for (uint i = 0; i < 9; ++i) raw[i] ^= by_one & (raw[i] ^ raw[i + 1]);
    UNROLL
    for (uint i = 0; i < 8; ++i) raw[i] = funnel_right(raw[i + 1], raw[i], 8 * skew);
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) words[i] = raw[i];
}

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

// A lane whose message has ended keeps its state.
FUNCTION void hash_block(Hash* hash, const HashSetup* setup, uint lead_bytes, GLOBAL const uchar* bytes, ulong size,
                         const HashJob* job, const ulong* blocks, ulong block) {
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
  const HashBlock whole = {block, word_from_lanes(bits), word_from_lanes(is_last), ALL_WORDS_VARY};
  Word before[hash_state_words];
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) before[i] = hash->state[i];
  absorb_block(hash, setup, lead_bytes, bytes, size, job, end, block);
  hash_compress(hash, setup, whole);
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) {
    hash->state[i] = choose_bits(word_from_lanes(goes_on), hash->state[i], before[i]);
  }
}

FUNCTION void store_digests(const Hash* hash, uint digest_bytes, const HashJob* job, GLOBAL uchar* digests) {
  UNROLL
  for (uint q = 0; q < hash_digest_words / 4; ++q) {
    if (16 * q >= digest_bytes) continue;
    uint lanes[4][WORD_LANES];
    UNROLL
    for (uint i = 0; i < 4; ++i) word_to_lanes(hash_digest_word(hash, 4 * q + i), lanes[i]);
    NO_UNROLL
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      if (job[lane].index == NO_MESSAGE) continue;
      const Quad quad = {{hash_word_order(lanes[0][lane]), hash_word_order(lanes[1][lane]),
                          hash_word_order(lanes[2][lane]), hash_word_order(lanes[3][lane])}};
      store_window(digests + job[lane].index * digest_bytes, digest_bytes, 16 * q, quad);
    }
  }
}

// Runs blocks first_block to end_block - 1 of `count` messages: those of `jobs` or, if not `listed`, records. The state
// of a message that is longer waits in `states` for the next pass, and a message that ends gets its digest.
// `lead_bytes` is 1 if a zero byte goes before each message.
KERNEL void hash_messages(ulong first_group, const HashParameters parameters, uint one, uint lead_bytes,
                          uint digest_bytes, ulong count, uint listed, ulong stride, ulong record_size,
                          ulong first_block, ulong end_block, ulong size, GLOBAL const uint* words, ulong words_offset,
                          GLOBAL const uchar* bytes, ulong bytes_offset, GLOBAL const ulong* jobs, ulong jobs_offset,
                          GLOBAL uint* states, ulong states_offset, GLOBAL uchar* digests, ulong digests_offset) {
  OPEN_HASH(setup, parameters, words + words_offset, one, 0);
  const ulong first = item_index() * WORD_LANES;
  if (first >= count) return;
  HashJob job[WORD_LANES];
  ulong blocks[WORD_LANES];
  ulong most_blocks = 0;
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong place = min(first + lane, count - 1);
    const HashJob record = {place * stride, 8 * record_size, place};
    job[lane] = record;
    if (listed != 0) job[lane] = ((GLOBAL const HashJob*)(jobs + jobs_offset))[place];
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
    hash_block(&hash, &setup, lead_bytes, bytes + bytes_offset, size, job, blocks, block);
  }

  if (most_blocks > end_block) save_state(hash.state, states + states_offset, item_index());
  hash_finish(&hash, &setup);
  store_digests(&hash, digest_bytes, job, digests + digests_offset);
}
