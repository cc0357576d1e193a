#pragma once

#include "cl/prelude/prelude.cl"

// What a search's kernel needs to know of the puzzle's layout. A fast build has one of these as FIXED_SHAPE.
typedef struct {
  uint blocks;    // Those from the first that varies to the last.
  uint radix;     // Of the nonce's symbols: 10, 16, or 256 for bytes.
  uint reversed;  // Whether more significant symbols lie in less significant bytes of the hash's words.
  uint tests_last_word;
} SearchShape;

// Each word of those blocks has an entry of four: that word with a counter of 0, and masks for the bytes that the
// counter's low symbols, its high symbols and a turn's symbols go to.
enum { entry_fixed_part, entry_low_mask, entry_high_mask, entry_turn_mask, entry_words };
