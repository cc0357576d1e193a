#pragma once

// SHA-256's compression function, after FIPS 180-4. `one` is as add_on_idle_pipe takes it.

#include "cl/prelude/prelude.cl"

CONSTANT_ARRAY uint sha256_initial_state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                               0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

CONSTANT_ARRAY uint sha256_round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

// A word that does not vary stays open, for the compiler to fold or hoist.
FUNCTION Word sha256_sealed(Word x, bool varies) { return varies ? sealed(x) : x; }

// Sealed, it stays one instruction. Where it takes two anyway, the second is better fused with an addition.
FUNCTION Word sha256_xor(Word a, Word b, Word c, bool varies) {
#ifdef HAS_THREE_INPUT_LOGIC
  return sha256_sealed(a ^ b ^ c, varies);
#else
  (void)varies;
  return a ^ b ^ c;
#endif
}

FUNCTION Word sha256_big_sigma0(Word x, bool varies) {
  return sha256_xor(rotate_right(x, 2), rotate_right(x, 13), rotate_right(x, 22), varies);
}
FUNCTION Word sha256_big_sigma1(Word x, bool varies) {
  return sha256_xor(rotate_right(x, 6), rotate_right(x, 11), rotate_right(x, 25), varies);
}
FUNCTION Word sha256_small_sigma0(Word x, bool varies) {
  return sha256_xor(rotate_right(x, 7), rotate_right(x, 18), x >> 3, varies);
}
FUNCTION Word sha256_small_sigma1(Word x, bool varies) {
  return sha256_xor(rotate_right(x, 17), rotate_right(x, 19), x >> 10, varies);
}

// Of the first three words of `v`, in round t.
FUNCTION Word sha256_majority(const Word* v, uint t) {
#ifdef HAS_BIT_SELECT
  // Where two words differ, the third decides. An odd round takes the same two as the round before, and saves an xor.
  return choose_bits(v[t % 2] ^ v[t % 2 + 1], v[t % 2 == 0 ? 2 : 0], v[1]);
#else
  (void)t;
  return (v[0] & v[1]) | (v[2] & (v[0] | v[1]));
#endif
}

// Which words of a block change from one turn of the caller's loop to the next: bit i for word i.
enum { sha256_all_vary = 0xffff, sha256_digest_varies = 0xff };

// The words that word t of the schedule is made of, as bits counted from word t - 16.
enum { sha256_schedule_taps = 1 << 0 | 1 << 1 | 1 << 9 | 1 << 14 };

// Word t of the schedule, of which `w` holds the last sixteen. The terms that do not vary are summed first, with plain
// adds, so that the compiler can fold them or hoist them.
FUNCTION Word sha256_next_word(const Word* w, uint t, uint varying, uint one) {
  const uint tap[4] = {0, 9, 1, 14};
  const Word term[4] = {w[t % 16], w[(t + 9) % 16], sha256_small_sigma0(w[(t + 1) % 16], (varying >> 1 & 1) != 0),
                        sha256_small_sigma1(w[(t + 14) % 16], (varying >> 14 & 1) != 0)};
  Word sum = 0;
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    if ((varying >> tap[i] & 1) == 0) sum += term[i];
  }
  const bool all_vary = (varying & sha256_schedule_taps) == sha256_schedule_taps;
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    if ((varying >> tap[i] & 1) != 0) sum = all_vary && i == 0 ? term[i] : add_on_idle_pipe(term[i], sum, one);
  }
  return sha256_sealed(sum, (varying & sha256_schedule_taps) != 0);
}

// `v` holds the working variables a to h. Sums that are used twice are sealed, so that none is computed twice.
FUNCTION void sha256_round(Word* v, uint t, Word word, bool varies, uint one) {
  // Adding a constant has an instruction of its own, which is faster here than a multiply. NVIDIA's compiler makes a
  // double hash 15% faster if h takes it, and not the word.
  Word t1 = add_on_idle_pipe(v[7] + sha256_round_constants[t], word, one);
  t1 = add_on_idle_pipe(choose_bits(v[4], v[5], v[6]), t1, one);
  t1 = sha256_sealed(add_on_idle_pipe(sha256_big_sigma1(v[4], varies), t1, one), varies);
  const Word t2 = add_on_idle_pipe(sha256_majority(v, t), sha256_big_sigma0(v[0], varies), one);
  UNROLL
  for (uint i = 7; i > 0; --i) v[i] = v[i - 1];
  v[4] = sha256_sealed(add_on_idle_pipe(t1, v[4], one), varies);
  v[0] = sha256_sealed(add_on_idle_pipe(t1, t2, one), varies);
}

// `block` holds big-endian words, and is used up. `varying` is a constant, and only affects speed.
FUNCTION void sha256_compress(Word* state, Word* block, uint varying, uint one) {
  Word v[8];
  UNROLL
  for (uint i = 0; i < 8; ++i) v[i] = state[i];
  UNROLL
  for (uint t = 0; t < 16; ++t) sha256_round(v, t, block[t], varying % (1u << t) != 0, one);
  UNROLL
  for (uint t = 16; t < 64; ++t) {
    block[t % 16] = sha256_next_word(block, t, varying, one);
    varying = varying >> 1 | ((varying & sha256_schedule_taps) != 0 ? 1u << 15 : 0);
    sha256_round(v, t, block[t % 16], true, one);
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] += v[i];
}
