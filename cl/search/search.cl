#pragma once

// Finds candidates: nonces for which the digest's most significant word, less `least`, is at most `limit`. The host
// applies the whole test.
//
// In one launch only the nonce's lowest eight symbols vary, or its lowest four bytes: a counter. Each lane tries
// `turns` consecutive values, a power of the radix or of 16, so only the lowest two symbols change in its loop.
// TURN_WORDS has a bit for each word of a block that those may lie in. Where that is few and there is one block, the
// compiler hoists the early rounds and much of the schedule.
//
// A build for the first stage of a chain has FILLS_SLOTS. It tests nothing, and `found` gets a slot for each counter.

#define KEEP_HASH_UNROLLED

#include "cl/hash/slot.cl"
#include "cl/hash/store.cl"
#include "cl/search/shape.cl"

#ifdef FIXED_SHAPE
#define IS_FAST_BUILD true
#else
#define IS_FAST_BUILD false
#define FIXED_SHAPE \
  { 0 }
#define FIXED_PARAMETERS \
  {                      \
    { 0 }                \
  }
#define TURN_WORDS ALL_WORDS_VARY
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

// The blocks of one launch, and the symbols that go into them. A rotation takes each symbol to its byte.
typedef struct {
  GLOBAL const uchar* entries;
  const Quad* only_block;  // A fast build has its entries here.
  uint first, end;         // Counted from the first that varies.
  uint before;             // The blocks before that one.
  uint bits;               // Of the whole message.
  uint rotation;
  Word low, high;
} Tail;

FUNCTION void absorb_tail(Hash* hash, const HashSetup* setup, const SearchShape* shape, const Tail* tail, Word turn) {
  GLOBAL const uchar* entries = tail->entries;
  uint rotation = tail->rotation;
  NO_UNROLL
  for (uint block = tail->first; block < tail->end; ++block, rotation -= 8 * hash_block_bytes(setup)) {
    UNROLL
    for (uint i = 0; i < hash_block_words; ++i) {
      if (32 * (i / 8) >= hash_block_bytes(setup)) continue;
      const Quad entry = IS_FAST_BUILD ? tail->only_block[i] : load_aligned_quad(entries);
      entries += 16;
      Word word = entry.word[entry_fixed_part] ^ (rotate_left(tail->low, rotation) & entry.word[entry_low_mask]);
      word ^= rotate_left(tail->high, rotation) & entry.word[entry_high_mask];
      if (((ulong)TURN_WORDS >> i & 1) != 0) word ^= rotate_left(turn, rotation) & entry.word[entry_turn_mask];
      hash_absorb(hash, i, word);
    }
    const HashEnd end = hash_end_at(setup, tail->before + block, block + 1 == shape->blocks, tail->bits);
    hash_compress(hash, setup, hash_block_at(tail->before + block, end, TURN_WORDS));
  }
}

FUNCTION void load_start(GLOBAL const uint* start, GLOBAL const uint* states, ulong item, uint first_block,
                         Word* state) {
  UNROLL
  for (uint i = 0; i < hash_state_words; ++i) state[i] = start[i];
  if (first_block > 0) load_state(states, item, state);
}

// The digest's most significant word, as the test reads it. A test that reads it backwards has one of 32 bytes.
FUNCTION Word leading_word(const Hash* hash, const SearchShape* shape) {
  const Word word = shape->tests_last_word != 0 ? hash_digest_word(hash, 7) : hash_digest_word(hash, 0);
  return shape->tests_last_word == hash_is_big_endian ? reverse_lane_bytes(word) : word;
}

// Lane i has counter `first` + i, and those from `count` on have no slot.
FUNCTION void fill_slots(const Hash* hash, uint first, uint count, GLOBAL uint* slots) {
  HashJob job[WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) job[lane].index = first + lane < count ? first + lane : NO_MESSAGE;
  store_digests(hash, slot_bytes, job, (GLOBAL uchar*)slots);
}

// Counters base + skip to base + skip + count - 1 are wanted, and `turns` divides `base`. found[0] counts candidates,
// and the first `capacity` follow it, in any order, as `before` plus their distance from base + skip.
//
// `start` is the state before the blocks that vary, and `entries` begins at `first_block` of those. Where they are too
// many for one launch, there is one turn, and its state waits in `states`.
KERNEL void search_candidates(ulong first_group, const HashParameters given_parameters, uint one,
                              const SearchShape given_shape, uint blocks_before, uint first_block, uint end_block,
                              uint message_bits, uint rotation, uint base, uint skip, uint count, uint before,
                              uint turns, uint least, uint limit, uint capacity, GLOBAL const uint* words,
                              ulong words_offset, GLOBAL const uint* start, ulong start_offset,
                              GLOBAL const uchar* entries, ulong entries_offset, GLOBAL uint* states,
                              ulong states_offset, GLOBAL uint* found, ulong found_offset) {
  const SearchShape fixed_shape = FIXED_SHAPE;
  const SearchShape shape = IS_FAST_BUILD ? fixed_shape : given_shape;
  const HashParameters fixed_parameters = FIXED_PARAMETERS;
  OPEN_HASH(setup, IS_FAST_BUILD ? fixed_parameters : given_parameters, words + words_offset, one,
            addend_for_idle_pipe(0, one));

  const uint first = (uint)item_index() * WORD_LANES * turns;
  if (first >= skip + count) return;
  uint lanes[2][WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    uint counter = base + first + lane * turns;
    lanes[0][lane] = take_symbols(&counter, shape.radix, 4);
    lanes[1][lane] = take_symbols(&counter, shape.radix, 4);
  }

  Quad only_block[hash_block_words];
  UNROLL
  for (uint i = 0; i < hash_block_words; ++i) {
    if (IS_FAST_BUILD) only_block[i] = load_aligned_quad(entries + entries_offset + 16 * i);
  }
  const Tail tail = {entries + entries_offset,
                     only_block,
                     IS_FAST_BUILD ? 0 : first_block,
                     IS_FAST_BUILD ? shape.blocks : end_block,
                     blocks_before,
                     message_bits,
                     rotation,
                     in_word_order(&shape, word_from_lanes(lanes[0])),
                     in_word_order(&shape, word_from_lanes(lanes[1]))};
  // A large state is read again in each turn, since Intel's registers cannot hold it twice.
  const bool keeps_start = hash_state_words <= 32;
  Word state[hash_state_words];
  if (keeps_start) load_start(start + start_offset, states + states_offset, item_index(), tail.first, state);

  NO_UNROLL
  for (uint turn = 0; turn < turns; ++turn) {
    uint counter = turn;
    if (!keeps_start) load_start(start + start_offset, states + states_offset, item_index(), tail.first, state);
    Hash hash;
    UNROLL
    for (uint i = 0; i < hash_state_words; ++i) hash.state[i] = state[i];
    absorb_tail(&hash, &setup, &shape, &tail, in_word_order(&shape, take_symbols(&counter, shape.radix, 2)));
    if (tail.end < shape.blocks) {
      save_state(hash.state, states + states_offset, item_index());
      return;
    }
    hash_finish(&hash, &setup);
#ifdef FILLS_SLOTS
    fill_slots(&hash, first, count, found + found_offset);  // There is one turn.
    return;
#endif
    const Word word = leading_word(&hash, &shape) - least;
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
