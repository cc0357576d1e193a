#pragma once

// A Word64 is one ulong for each lane. GPUs hold it in two registers, so joining and parting cost nothing there.

#include "cl/prelude/words.cl"

#if WORD_LANES == 1
typedef ulong Word64;
FUNCTION Word64 widen_word(Word x) { return x; }
FUNCTION Word low_word(Word64 x) { return (Word)x; }
#endif

FUNCTION Word high_word(Word64 x) { return low_word(x >> 32); }
FUNCTION Word64 join_words(Word high, Word low) { return widen_word(high) << 32 | widen_word(low); }
