#pragma once

// AES's S-box as a circuit: x[i] holds bit i of many bytes. No branch and no address depends on them.
//
// A byte is inverted in the tower GF(((2^2)^2)^2), with normal bases, as Canright describes. An element comes with the
// sum of its two halves, which Karatsuba's product needs.

#include "cl/prelude/prelude.cl"

// The circuits leave out the affine map's constant, which the caller adds where that is free.
#define AES_SBOX_CONSTANT 0x63u

typedef struct {
  Word high, low, sum;
} Gf4;

typedef struct {
  Gf4 high, low, sum;
} Gf16;

FUNCTION void gf4_multiply(Gf4 a, Gf4 b, Word* bits) {
  bits[0] = xor_and(a.sum & b.sum, a.high, b.high);
  bits[1] = xor_and(a.sum & b.sum, a.low, b.low);
}

FUNCTION void gf4_multiply_add(Gf4 a, Gf4 b, const Word* addend, Word* bits) {
  bits[0] = xor_and(xor_and(addend[0], a.sum, b.sum), a.high, b.high);
  bits[1] = xor_and(xor_and(addend[1], a.sum, b.sum), a.low, b.low);
}

// The term that both halves of a product have: that of the sums, times the norm of GF(16)'s basis.
FUNCTION void gf16_shared_term(Gf16 a, Gf16 b, Word* bits) {
  const Gf4 scaled = {a.sum.low, a.sum.sum, a.sum.high};
  gf4_multiply(scaled, b.sum, bits);
}

FUNCTION void gf16_multiply(Gf16 a, Gf16 b, Word* bits) {
  Word shared[2];
  gf16_shared_term(a, b, shared);
  gf4_multiply_add(a.high, b.high, shared, bits);
  gf4_multiply_add(a.low, b.low, shared, bits + 2);
}

// By multiplexers, as Maximov and Ekdahl do it.
FUNCTION Gf16 gf16_invert(const Word* x) {
  const Word t = ~((x[0] & x[2]) ^ (x[1] | x[3]));
  const Word y0 = choose_bits(x[2], t, x[3]);
  const Word y1 = choose_bits(t, x[3], ~x[1] | x[2]);
  const Word y2 = choose_bits(x[0], t, x[1]);
  const Word y3 = choose_bits(t, x[1], ~x[3] | x[0]);
  const Gf16 inverse = {{y0, y1, y0 ^ y1}, {y2, y3, y2 ^ y3}, {y0 ^ y2, y1 ^ y3, y0 ^ y1 ^ y2 ^ y3}};
  return inverse;
}

// The inverse is the conjugate over the norm. `square` is the part of the norm that is linear in the bits.
FUNCTION void aes_tower_invert(Gf16 high, Gf16 low, const Word* square, Word* y) {
  Word norm[4];
  Word shared[2];
  gf16_shared_term(high, low, shared);
  gf4_multiply(high.high, low.high, norm);
  gf4_multiply(high.low, low.low, norm + 2);
  UNROLL
  for (uint i = 0; i < 4; ++i) norm[i] = xor_three(norm[i], shared[i % 2], square[i]);
  const Gf16 factor = gf16_invert(norm);
  gf16_multiply(low, factor, y);
  gf16_multiply(high, factor, y + 4);
}

// Around the inversion stand the changes of basis, merged with the affine map. x025 is the xor of bits 0, 2 and 5.
// The tower's roots are 0xbd, 0x5d and 0xaf, and the byte is scaled by 0x71 on both sides: that needs few xors.
FUNCTION void aes_substitute_planes(Word* x) {
  const Word x02 = x[0] ^ x[2];
  const Word x05 = x[0] ^ x[5];
  const Word x45 = x[4] ^ x[5];
  const Word x0245 = x02 ^ x45;
  const Word x02456 = x[6] ^ x0245;
  const Word x023456 = x[3] ^ x02456;
  const Word x0236 = x45 ^ x023456;
  const Word x02367 = x[7] ^ x0236;
  const Word x347 = xor_three(x[4], x[7], x[3]);
  const Word x02357 = x0245 ^ x347;
  const Word x125 = xor_three(x02, x05, x[1]);
  const Word x123457 = x347 ^ x125;
  const Word x01367 = x02456 ^ x123457;
  const Word x1256 = x02357 ^ x01367;
  const Word x13567 = x05 ^ x01367;
  const Word x01247 = x023456 ^ x13567;
  const Word x1346 = x02367 ^ x01247;
  const Word x167 = x347 ^ x1346;
  const Word x1356 = x45 ^ x1346;
  const Gf16 high = {{x1256, x125, x[6]}, {x01367, x123457, x02456}, {x02357, x347, x0245}};
  const Gf16 low = {{x[7], x02367, x0236}, {x13567, x01247, x023456}, {x1356, x1346, x45}};
  const Word square[4] = {x02, x167, x05, x[3]};
  Word y[8];
  aes_tower_invert(high, low, square, y);
  const Word y01 = y[0] ^ y[1];
  const Word y256 = xor_three(y[5], y[6], y[2]);
  const Word y2567 = y[7] ^ y256;
  const Word y0567 = xor_three(y[2], y2567, y[0]);
  const Word y01267 = xor_three(y01, y2567, y[5]);
  const Word y3567 = xor_three(y[3], y0567, y[0]);
  x[0] = y3567;
  x[1] = y[2];
  x[2] = y01;
  x[3] = y[4];
  x[4] = y0567;
  x[5] = y2567;
  x[6] = y01267;
  x[7] = y256;
}

// Here the roots are 0xbd, 0x5c and 0x1f, and the scale is 0x0e.
FUNCTION void aes_unsubstitute_planes(Word* x) {
  const Word x27 = x[2] ^ x[7];
  const Word x027 = x[0] ^ x27;
  const Word x12 = x[1] ^ x[2];
  const Word x0247 = x[4] ^ x027;
  const Word x05 = x[0] ^ x[5];
  const Word x02457 = x[5] ^ x0247;
  const Word x037 = xor_three(x[3], x[7], x[0]);
  const Word x0357 = x[5] ^ x037;
  const Word x01357 = x[1] ^ x0357;
  const Word x1357 = x[0] ^ x01357;
  const Word x0124 = xor_three(x[4], x12, x[0]);
  const Word x1367 = xor_three(x[6], x1357, x[5]);
  const Word x023467 = x0124 ^ x1367;
  const Word x0346 = x27 ^ x023467;
  const Word x012346 = x0247 ^ x1367;
  const Word x12467 = x037 ^ x012346;
  const Word x0156 = x0357 ^ x1367;
  const Word x014567 = x1357 ^ x0346;
  const Word x12456 = x01357 ^ x023467;
  const Gf16 high = {{x27, x023467, x0346}, {x027, x12456, x014567}, {x[0], x01357, x1357}};
  const Gf16 low = {{x0247, x1367, x012346}, {x02457, x0156, x12467}, {x[5], x0357, x037}};
  const Word square[4] = {x12, x0124, x[1], x05};
  Word y[8];
  aes_tower_invert(high, low, square, y);
  const Word y15 = y[1] ^ y[5];
  const Word y127 = xor_three(y[2], y[7], y[1]);
  const Word y234 = xor_three(y[3], y[4], y[2]);
  const Word y0234 = y[0] ^ y234;
  const Word y012346 = xor_three(y[6], y0234, y[1]);
  const Word y1346 = xor_three(y[2], y012346, y[0]);
  const Word y013456 = xor_three(y[5], y1346, y[0]);
  x[0] = y012346;
  x[1] = y127;
  x[2] = y[3];
  x[3] = y234;
  x[4] = y0234;
  x[5] = y013456;
  x[6] = y1346;
  x[7] = y15;
}
