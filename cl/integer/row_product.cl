#pragma once

// Where the transform stops: a row is a polynomial modulo x^2d - w^2, with d from 5 to 8. It is split once more, and
// the halves are multiplied by schoolbook. So lengths come in four steps to an octave, with no other radix.
//
// `degree` is a constant wherever these are inlined, and the loops unroll to just its terms.

#include "cl/integer/butterflies.cl"
#include "cl/prelude/unroll.cl"

// a = a * b / 2^32, modulo x^degree - w. The operands are below 2p, and the product below p.
FUNCTION void multiply_residues(uint* a, const uint* b, uint degree, Factor w, uint p) {
  uint x[8];
  uint y[16];  // The terms of b times w, which is what they become where they wrap, and then the terms themselves.
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    if (i >= degree) continue;
    x[i] = reduce_once(a[i], p);
    y[i] = multiply_by(b[i], w, p);
    y[degree + i] = reduce_once(b[i], p);
  }
  UNROLL_ON_GPU
  for (uint i = 0; i < 8; ++i) {
    if (i >= degree) continue;
    ulong sum = 0;
    UNROLL
    for (uint j = 0; j < 8; ++j) {
      if (j >= degree) continue;
      sum += (ulong)x[j] * y[degree + i - j];
      // Two products are below p * 2^32, so this keeps the sum below twice that.
      if (j == 3 || j == 5 || j == degree - 1) sum = (ulong)reduce_once((uint)(sum >> 32), p) << 32 | (uint)sum;
    }
    a[i] = reduce_product(sum, p);
  }
}

// The row `b`, in the tile, becomes 2 * a * b / 2^32.
FUNCTION void multiply_rows(const uint* a, LOCAL uint* b, uint degree, Factor w, Factor inverse_w, uint p) {
  uint a_halves[2][8];
  uint b_halves[2][8];
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    if (i >= degree) continue;
    a_halves[0][i] = a[i];
    a_halves[1][i] = a[degree + i];
    b_halves[0][i] = b[i];
    b_halves[1][i] = b[degree + i];
    butterfly(&a_halves[0][i], &a_halves[1][i], w, p, false);
    butterfly(&b_halves[0][i], &b_halves[1][i], w, p, false);
  }
  multiply_residues(a_halves[0], b_halves[0], degree, w, p);
  multiply_residues(a_halves[1], b_halves[1], degree, negated(w, p), p);
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    if (i >= degree) continue;
    butterfly(&a_halves[0][i], &a_halves[1][i], inverse_w, p, true);
    b[i] = a_halves[0][i];
    b[degree + i] = a_halves[1][i];
  }
}
