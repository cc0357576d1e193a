#pragma once

// Keccak-f[1600], after FIPS 202. Lane (x, y) of the state is word x + 5 y.

#include "cl/prelude/prelude.cl"

enum { keccak_lanes = 25, keccak_rounds = 24 };

CONSTANT_ARRAY ulong keccak_round_constants[keccak_rounds] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

FUNCTION void keccak_theta(Word64* a) {
  Word64 parity[5];
  UNROLL
  for (uint x = 0; x < 5; ++x) parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
  UNROLL
  for (uint x = 0; x < 5; ++x) {
    const Word64 right = rotate_left_64(parity[(x + 1) % 5], 1);
    UNROLL
    for (uint y = 0; y < 5; ++y) a[x + 5 * y] = a[x + 5 * y] ^ parity[(x + 4) % 5] ^ right;
  }
}

// Lane (x, y) turns, and goes to (y, 2 x + 3 y).
FUNCTION void keccak_rho_and_pi(const Word64* a, Word64* b) {
  const uint turn[keccak_lanes] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                   25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  b[0] = a[0];
  UNROLL
  for (uint i = 1; i < keccak_lanes; ++i) {
    b[i / 5 + 5 * ((2 * i + 3 * (i / 5)) % 5)] = rotate_left_64(a[i], turn[i]);
  }
}

// a ^ (~b & c)
FUNCTION Word64 keccak_mix(Word64 a, Word64 b, Word64 c) {
#ifdef HAS_BIT_SELECT
  return join_words(choose_bits(high_word(b), high_word(a), sealed(high_word(a ^ c))),
                    choose_bits(low_word(b), low_word(a), sealed(low_word(a ^ c))));
#else
  return a ^ (~b & c);
#endif
}

FUNCTION void keccak_round(Word64* a, uint round) {
  Word64 b[keccak_lanes];
  keccak_theta(a);
  keccak_rho_and_pi(a, b);
  UNROLL
  for (uint i = 0; i < keccak_lanes; ++i)
    a[i] = keccak_mix(b[i], b[i / 5 * 5 + (i + 1) % 5], b[i / 5 * 5 + (i + 2) % 5]);
  a[0] ^= keccak_round_constants[round];
}

// With registers to spare, three rounds in a turn are 1% faster than one. All 24 are 11% slower.
#if GROUP_SIZE > 1 && !defined(HAS_FEW_REGISTERS)
#define KECCAK_TURN_ROUNDS 3
#else
#define KECCAK_TURN_ROUNDS 1
#endif

FUNCTION void keccak_permute(Word64* a) {
  NO_UNROLL
  for (uint first = 0; first < keccak_rounds; first += KECCAK_TURN_ROUNDS) {
    UNROLL
    for (uint i = 0; i < KECCAK_TURN_ROUNDS; ++i) keccak_round(a, first + i);
  }
}
