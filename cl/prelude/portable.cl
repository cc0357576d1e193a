#pragma once

// Each ability's primitives in plain code. This is what they mean, and what a vendor's own are held against.

#include "cl/prelude/words.cl"
#include "cl/prelude/words64.cl"

#ifndef HAS_SEALING
// x, as a word that the compiler computes once and does not merge with what uses it. Nor can it fold or hoist it.
FUNCTION Word sealed(Word x) { return x; }
#endif

#ifndef HAS_THREE_INPUT_LOGIC
FUNCTION Word xor_three(Word a, Word b, Word c) { return a ^ b ^ c; }
FUNCTION Word xor_and(Word a, Word b, Word c) { return a ^ (b & c); }
#endif

#ifndef HAS_BYTE_PERMUTE
FUNCTION uint reverse_bytes(uint x) { return x << 24 | (x & 0xff00u) << 8 | (x >> 8 & 0xff00u) | x >> 24; }

// The big-endian word that starts 0 to 3 bytes into the little-endian words `first` and `second`.
FUNCTION uint big_endian_word_at(uint first, uint second, uint skew) {
  return reverse_bytes(funnel_right(second, first, 8 * skew));
}

// exchange_by_masks, for one or two bytes.
FUNCTION void exchange_bytes(Word* a, Word* b, uint bytes) { exchange_by_masks(a, b, 8 * bytes); }
#endif

#ifndef HAS_ALIGN_BITS
// By 1 to 63 bits.
FUNCTION Word64 rotate_right_64(Word64 x, uint bits) { return x >> bits | x << (64 - bits); }
#endif

#ifndef HAS_BYTE_DOT_PRODUCT
// The entry that byte `index` of `word` picks from a table whose entries are `pitch` words apart, fewer than 64.
FUNCTION uint look_up_byte(LOCAL const uint* table, uint pitch, uint word, uint index) {
  return table[(word >> 8 * index & 255) * pitch];
}
#endif

#ifndef HAS_IDLE_MULTIPLIER
// a + b, for a kernel whose rotates and logic fill the integer pipe. `one` is a kernel argument that holds 1.
FUNCTION Word add_on_idle_pipe(Word a, Word b, uint one) {
  (void)one;
  return a + b;
}

// A constant that is going to meet add_on_idle_pipe.
FUNCTION uint addend_for_idle_pipe(uint value, uint one) {
  (void)one;
  return value;
}
#endif

#ifndef HAS_CARRY_FLAG
FUNCTION void add_product(Triple* sum, uint a, uint b) {
  const ulong low = (ulong)a * b + sum->low;
  const ulong middle = (low >> 32) + sum->middle;
  sum->low = (uint)low;
  sum->middle = (uint)middle;
  sum->high += (uint)(middle >> 32);
}

// The result must fit.
FUNCTION slong add_signed_product(slong sum, int a, int b) { return sum + multiply_signed(a, b); }
#endif

#ifndef HAS_LANE_EXCHANGE
#define EXCHANGE_WORDS GROUP_SIZE

// Neighbouring work-items form teams of `width`, a power of two up to EXCHANGE_WIDTH. This gives each the `value` of
// member `source` of its team. The whole group calls it, with EXCHANGE_WORDS of `room`.
FUNCTION uint exchange_lanes(LOCAL uint* room, uint value, uint source, uint width) {
  room[local_index()] = value;
  group_barrier();
  const uint other = room[local_index() / width * width + source];
  group_barrier();
  return other;
}
#endif
