#pragma once

// What the engines (batch, stream, search and Merkle) know of a hash. A hash is a file such as cl/sha256/hash.cl, which
// an engine includes as HASH. Words have 32 bits here, and a hash with wider ones joins them. It defines:
//
//   hash_state_words     Those of Hash's `state`, which is all that lasts from one block to the next.
//   hash_block_words     Room for a block: a multiple of 8, up to 64.
//   hash_digest_words    Room for a digest: a multiple of 4, and 8 at least.
//   hash_table_words     The local memory that it wants.
//   hash_is_big_endian   How it reads four bytes, in a block and in its digest.
//
//   hash_block_bytes(setup), hash_padding_bits(setup)   The second is the least that its padding adds, which may be 0.
//   hash_padding_word(setup, end, index)                What a word of a block holds beside the message.
//   hash_fill_tables(setup)                             The whole group calls this first.
//   hash_start(hash, setup)
//   hash_absorb(hash, index, word), for each word of a block, and then hash_compress(hash, setup, block)
//   hash_finish(hash, setup), and then hash_digest_word(hash, index)
//
// On a CPU a hash may roll its loops, unless the engine defines KEEP_HASH_UNROLLED to have early rounds hoisted.

#include "cl/prelude/prelude.cl"

// Each hash gives these its own meaning. They are kernel arguments or constants of a build, so none is secret.
typedef struct {
  uint word[4];
} HashParameters;

typedef struct {
  HashParameters parameters;
  GLOBAL const uint* words;  // Whatever else the hash's host code has derived, such as a key's states.
  LOCAL uint* tables;
  uint one;   // As add_on_idle_pipe takes it.
  uint zero;  // To add to a constant state. An engine that finishes hashes in a loop makes it an addend_for_idle_pipe.
} HashSetup;

#define ALL_WORDS_VARY (~(ulong)0)

// The block that is compressed.
typedef struct {
  ulong number;
  Word bits;      // Those of the message that it holds.
  Word is_last;   // All ones, or zero.
  ulong varying;  // A bit for each word that changes in the caller's loop. It is a constant, and only affects speed.
} HashBlock;

// A message's end, as one block sees it.
typedef struct {
  ulong bits;  // Of the whole message.
  uint held;   // Those of them that the block holds.
  uint place;  // The first bit of the block after the message; all ones if the message ends in another.
  bool is_last;
} HashEnd;

FUNCTION ulong count_blocks(ulong bits, uint padding_bits, uint block_bytes) {
  return (max(bits + padding_bits, (ulong)1) - 1) / 8 / block_bytes + 1;
}

// The one bit with which most paddings start, in a big-endian word.
FUNCTION uint closing_bit(HashEnd end, uint index) {
  return end.place / 32 == index ? 0x80000000u >> end.place % 32 : 0;
}
