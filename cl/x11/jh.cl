#pragma once

// JH-512 of 64 bytes, after the bitsliced form in the specification of round 3. Its 128-bit x_i is words 4 i to 4 i
// + 3.

#include "cl/prelude/gate.cl"
#include "cl/prelude/multiplier.cl"

// The constants are eight words for each round, of the even and then of the odd elements, and the first state.
enum { jh_rounds = 42, jh_start_at = 8 * jh_rounds, jh_constant_words = jh_start_at + 32, jh_table_words = 0 };

// Four planes, the most significant first, go through S0 or, where `selector` has a bit, through S1.
FUNCTION void jh_substitute(Word* x, uint selector) {
  const Word a = xor_and_not(x[0], selector, x[2]);
  const Word t = xor_and(selector, a, x[1]);
  const Word b = xor_and_not(a, x[2], x[3]);
  const Word c = xnor_and_not(x[3], x[2], x[1]);
  const Word d = xor_and(x[1], b, x[2]);
  const Word e = xor_and_not(x[2], b, c);
  x[0] = xor_or(b, d, c);
  x[1] = xor_and(d, t, x[0]);
  x[2] = e ^ t;
  x[3] = xor_and(c, d, e);
}

// Half of the code L: sum += 2 x, modulo x^4 + x + 1.
FUNCTION void jh_add_doubled(Word* sum, const Word* x) {
  sum[0] ^= x[1];
  sum[1] ^= x[2];
  sum[2] = xor_three(sum[2], x[3], x[0]);
  sum[3] ^= x[0];
}

FUNCTION void jh_substitute_and_mix(Word* even, Word* odd, uint even_selector, uint odd_selector) {
  jh_substitute(even, even_selector);
  jh_substitute(odd, odd_selector);
  jh_add_doubled(odd, even);
  jh_add_doubled(even, odd);
}

// Swaps neighbouring fields of `bits` bits. Fields of a word or more stay for the caller to move.
FUNCTION Word jh_swap_fields(Word x, uint bits, uint one) {
  if (bits >= 32) return x;
  if (bits == 16) return swap_halves(x, one);
  return choose_by_gate(~0u / ((1u << bits) + 1), shift_right_on_idle_pipe(x, bits, one), x << bits);
}

FUNCTION void jh_round(Word* x, GLOBAL const uint* selectors, uint swapped_bits, uint one) {
  Word odd[4][4];
  UNROLL
  for (uint word = 0; word < 4; ++word) {
    Word even[4];
    UNROLL
    for (uint plane = 0; plane < 4; ++plane) {
      even[plane] = x[8 * plane + word];
      odd[word][plane] = x[8 * plane + 4 + word];
    }
    jh_substitute_and_mix(even, odd[word], selectors[word], selectors[4 + word]);
    UNROLL
    for (uint plane = 0; plane < 4; ++plane) x[8 * plane + word] = even[plane];
  }
  UNROLL
  for (uint i = 0; i < 16; ++i)
    x[i / 4 * 8 + 4 + i % 4] = jh_swap_fields(sealed(odd[i % 4 ^ swapped_bits / 32][i / 4]), swapped_bits, one);
}

// E8.
FUNCTION void jh_permute(Word* x, GLOBAL const uint* constants, uint one) {
  NO_UNROLL
  for (uint first = 0; first < jh_rounds; first += 7) {
    UNROLL
    for (uint i = 0; i < 7; ++i, constants += 8) jh_round(x, constants, 1u << i, one);
  }
}

FUNCTION void jh_of_slot(Word* slot, GLOBAL const uint* constants, LOCAL const uint* tables, uint one) {
  (void)tables;
  Word x[32];
  UNROLL
  for (uint i = 0; i < 32; ++i) x[i] = constants[jh_start_at + i];
  NO_UNROLL
  for (uint block = 0; block < 2; ++block) {
    UNROLL
    for (uint i = 0; i < 16; ++i) x[i] ^= slot[i];
    jh_permute(x, constants, one);
    UNROLL
    for (uint i = 0; i < 16; ++i) {
      x[16 + i] ^= slot[i];
      slot[i] = i == 0 ? 0x80 : i == 15 ? reverse_bytes(512) : 0;  // The padding is a block of its own.
    }
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = x[16 + i];
}
