#pragma once

#include "cl/prelude/prelude.cl"

// What a search's kernel needs to know of the puzzle's layout. A fast build has one of these as FIXED_SHAPE.
typedef struct {
  uint blocks;    // Those from the first that varies to the last.
  uint radix;     // Of the nonce's symbols: 10, 16, or 256 for bytes.
  uint reversed;  // Whether more significant symbols lie in less significant bytes of the hash's words.
  uint tests_last_word;
  uint outer_bits;
} SearchShape;
