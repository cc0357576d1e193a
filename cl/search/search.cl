#pragma once

// Finds candidates: nonces for which the digest's most significant word is at most `limit`. The host applies the whole
// test.
//
// In one launch only the nonce's lowest eight symbols vary, or its lowest four bytes: a counter. Each lane tries
// `turns` consecutive values, a power of the radix or of 16, so only the lowest two symbols change in its loop.
// TURN_WORDS has a bit for each word of a block that those may lie in. Where that is few and there is one block, the
// compiler hoists the early rounds and much of the schedule.

#include "cl/prelude/kernel.cl"
#include "cl/search/shape.cl"
#include HASH

#ifdef FIXED_SHAPE
#define IS_FAST_BUILD true
#else
#define IS_FAST_BUILD false
#define FIXED_SHAPE \
  { 0 }
#define TURN_WORDS 0xffffffffu
#endif

// The lowest `count` symbols of a value, which loses them, as bytes from the lowest up. Each is xored with symbol 0.
FUNCTION uint take_symbols(uint* value, uint radix, uint count) {
  if (radix == 256) return *value;
  uint symbols = 0;
  UNROLL
  for (uint i = 0; i < count; ++i) {
    const uint digit = *value % radix;
    *value /= radix;
    symbols |= (digit < 10 ? digit : ('a' + digit - 10) ^ '0') << 8 * i;
  }
  return symbols;
}

FUNCTION Word in_word_order(const SearchShape* shape, Word symbols) {
  return shape->reversed != 0 ? reverse_lane_bytes(symbols) : symbols;
}

// `tail` has four words for each word of the blocks: that word with a counter of 0, and masks for the bytes that
// `low`, `high` and `turn` go to. A rotation takes each symbol to its byte. A fast build has them in `only_block`.
FUNCTION Word leading_word(const HashSetup* setup, const SearchShape* shape, GLOBAL const uchar* tail,
                           const Quad* only_block, uint rotation, Word low, Word high, Word turn) {
  Hash hash;
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) hash.state[i] = setup->initial[i];
  NO_UNROLL
  for (uint block = 0; block < shape->blocks; ++block, rotation -= 8 * hash_block_bytes(setup)) {
    UNROLL
    for (uint i = 0; i < hash_block_words; ++i) {
      if (32 * (i / 8) >= hash_block_bytes(setup)) continue;
      const Quad entry = IS_FAST_BUILD ? only_block[i] : load_aligned_quad(tail);
      tail += 16;
      Word word = entry.word[0] ^ (rotate_left(low, rotation) & entry.word[1]);
      word ^= rotate_left(high, rotation) & entry.word[2];
      if ((TURN_WORDS >> i & 1) != 0) word ^= rotate_left(turn, rotation) & entry.word[3];
      hash_absorb(&hash, i, word);
    }
    hash_compress(&hash, setup, TURN_WORDS & 0xffff);
  }
  hash_finish(&hash, setup);

  const Word word = shape->tests_last_word != 0 ? hash.state[7] : hash.state[0];
  return shape->tests_last_word == hash_is_big_endian ? reverse_lane_bytes(word) : word;
}

// Counters base + skip to base + skip + count - 1 are wanted, and `turns` divides `base`. found[0] counts candidates,
// and the first `capacity` follow it, in any order, as `before` plus their distance from base + skip.
KERNEL void search_candidates(ulong first_group, const HashSetup given_setup, const SearchShape given_shape,
                              uint rotation, uint base, uint skip, uint count, uint before, uint turns, uint limit,
                              uint capacity, GLOBAL const uint* tail, ulong tail_offset, GLOBAL uint* found,
                              ulong found_offset) {
  const SearchShape fixed_shape = FIXED_SHAPE;
  const SearchShape shape = IS_FAST_BUILD ? fixed_shape : given_shape;
  HashSetup setup = given_setup;
  setup.outer_bits = shape.outer_bits;

  const uint first = (uint)item_index() * WORD_LANES * turns;
  if (first >= skip + count) return;
  uint lanes[2][WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    uint counter = base + first + lane * turns;
    lanes[0][lane] = take_symbols(&counter, shape.radix, 4);
    lanes[1][lane] = take_symbols(&counter, shape.radix, 4);
  }
  const Word low = in_word_order(&shape, word_from_lanes(lanes[0]));
  const Word high = in_word_order(&shape, word_from_lanes(lanes[1]));

  GLOBAL const uchar* const entries = (GLOBAL const uchar*)(tail + tail_offset);
  Quad only_block[hash_block_words];
  UNROLL
  for (uint i = 0; i < hash_block_words; ++i) {
    if (IS_FAST_BUILD) only_block[i] = load_aligned_quad(entries + 16 * i);
  }

  NO_UNROLL
  for (uint turn = 0; turn < turns; ++turn) {
    uint counter = turn;
    const Word symbols = in_word_order(&shape, take_symbols(&counter, shape.radix, 2));
    const Word word = leading_word(&setup, &shape, entries, only_block, rotation, low, high, symbols);
    if (!any_lane_at_most(word, limit)) continue;

    word_to_lanes(word, lanes[0]);
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      const uint distance = first + lane * turns + turn - skip;
      if (lanes[0][lane] > limit || distance >= count) continue;
      const uint place = atomic_add_uint(found + found_offset, 1u);
      if (place < capacity) found[found_offset + 1 + place] = before + distance;
    }
  }
}
