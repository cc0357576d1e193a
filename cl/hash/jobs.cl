#pragma once

// What the host and the kernels of a batch agree on.

#include "cl/prelude/prelude.cl"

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
  ulong first_validity_bit;
  uint offset_words;
  uint has_bit_lengths;
  uint whole_bytes_only;  // The hash has no meaning for other bit lengths.
  uint has_validity;
} HashLayout;

// Messages are sorted into buckets by their count of blocks, the longest first. Bucket 0 has the long messages.
enum { length_buckets = 192, most_short_blocks = 1 << 14 };
