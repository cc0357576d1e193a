#pragma once

// What the batch and search kernels know of a hash function.
//
// A hash is a file such as cl/sha256/hash.cl. It defines:
// - hash_state_words, hash_block_words (a multiple of 8), hash_digest_words (a multiple of 4), hash_length_bytes and
//   hash_is_big_endian;
// - Hash, whose `state` is all that lasts from one block to the next;
// - hash_block_bytes, hash_closing_word, hash_absorb, hash_compress and hash_finish.
// Its padding is a one bit, zeros, and then hash_length_bytes that hash_closing_word fills.

#include "cl/prelude/prelude.cl"

typedef struct {
  uint initial[32];
  uint hashed_bytes;  // Those that `initial` has taken in.
  uint lead_bytes;    // 1 if a zero byte goes before each message.
  uint block_bytes;
  uint digest_bytes;
  uint block_rounds;
  uint final_rounds;
  uint outer[8];    // The digest is hashed again from this state,
  uint outer_bits;  // as the end of a message of this length, unless that is 0.
  uint one;
} HashSetup;

// One message of a batch.
typedef struct {
  ulong start;
  ulong bits;
  ulong index;
} HashJob;

#define NO_MESSAGE (~(ulong)0)

// Where a batch's messages lie in its bytes: at offsets of `offset_words` words each, or else at a stride.
typedef struct {
  ulong count;
  ulong stride;
  ulong longest;      // Each record's size, or a bound on a column's messages.
  ulong base;         // The offset of the first byte.
  ulong last_offset;  // The greatest that is valid.
  uint offset_words;
  uint has_bit_lengths;
} HashLayout;

// Messages are sorted into buckets by their count of blocks, the longest first. Bucket 0 has the long messages.
enum { length_buckets = 192, most_short_blocks = 1 << 14 };
