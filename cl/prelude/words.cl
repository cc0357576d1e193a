#pragma once

// Plain operations on words. A Word is one uint for each of the WORD_LANES problems that a work-item solves at once.

#include "cl/prelude/language.cl"

#if WORD_LANES == 1
typedef uint Word;
FUNCTION Word word_from_lanes(const uint* lanes) { return lanes[0]; }
FUNCTION void word_to_lanes(Word word, uint* lanes) { lanes[0] = word; }
FUNCTION bool any_lane_at_most(Word word, uint limit) { return word <= limit; }
#else
FUNCTION bool any_lane_at_most(Word word, uint limit) { return any(word <= limit); }
#endif

FUNCTION Word rotate_left(Word x, uint bits) {
#ifdef __OPENCL_VERSION__
  return rotate(x, (Word)bits);
#else
  return x << (bits & 31) | x >> ((32 - bits) & 31);
#endif
}

FUNCTION Word rotate_right(Word x, uint bits) { return rotate_left(x, 32 - bits); }

// Bits of `a` where `mask` is set, and of `b` elsewhere.
FUNCTION Word choose_bits(Word mask, Word a, Word b) { return b ^ (mask & (a ^ b)); }

// x - y, or x where that is below zero.
FUNCTION uint subtract_if_possible(uint x, uint y) {
#ifdef COMPILER_INTEL_CPU
  return x < y ? x : x - y;  // Version 2026.2 crashes on the transform's runs of the other form.
#else
  return min(x, x - y);  // Where it wraps, it is the larger.
#endif
}

// The high and the low word of a pair that is shifted by fewer than 32 bits.
FUNCTION uint funnel_left(uint high, uint low, uint bits) {
  return (uint)(((ulong)high << 32 | low) << (bits & 31) >> 32);
}
FUNCTION uint funnel_right(uint high, uint low, uint bits) { return (uint)(((ulong)high << 32 | low) >> (bits & 31)); }

// Swaps the high `bits` bits of each field of `a` with the low ones of `b`: a step of a transposition. A field has
// twice `bits` bits, which is a power of two.
FUNCTION void exchange_by_masks(Word* a, Word* b, uint bits) {
  const Word x = *a;
  const Word y = *b;
  const uint low = ~0u / ((1u << bits) + 1);
  *a = choose_bits(low, x, y << bits);
  *b = choose_bits(low, x >> bits, y);
}

// A sum of products of words.
typedef struct {
  uint low;
  uint middle;
  uint high;
} Triple;
