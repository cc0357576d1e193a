#pragma once

// Four levels of a number-theoretic transform, on sixteen points in registers.
//
// A level splits each block, a polynomial modulo x^2m - w^2, into its residues modulo x^m - w and x^m + w. With the
// roots of unity in bit-reversed order, block j of every level has w = twiddles[j] and becomes blocks 2j and 2j + 1.
// So one table serves all levels and lengths, and no point ever moves.

#include "cl/integer/product_plan.cl"
#include "cl/prelude/kernel.cl"

// A table's twiddle j is the product of a root of order 2^(b + 2) for each bit b of j. `root` has order 2^25, and is
// in Montgomery's form.
KERNEL void ntt_make_twiddles(ulong first_group, uint p, uint root, GLOBAL uint* table, ulong table_offset) {
  const uint index = (uint)item_index();
  uint twiddle = 1;
  for (uint bit = 1u << (MOST_TRANSFORM_LEVELS - 1); bit != 0;
       bit >>= 1, root = reduce_product((ulong)root * root, p)) {
    if ((index & bit) != 0) twiddle = reduce_product((ulong)twiddle * root, p);
  }
  const Factor factor = make_factor(twiddle, p);
  table[table_offset + 2 * index] = factor.value;
  table[table_offset + 2 * index + 1] = factor.quotient;
}

FUNCTION GLOBAL const uint* twiddles_for(GLOBAL const uint* tables, Transform transform, uint prime, bool inverse) {
  return tables + 2 * (2 * prime + (inverse ? 1 : 0)) * transform.twiddle_count;
}

FUNCTION Factor load_twiddle(GLOBAL const uint* twiddles, uint index) {
  const uint2 words = ((GLOBAL const uint2*)twiddles)[index];
  const Factor twiddle = {words.x, words.y};
  return twiddle;
}

// The inverse leaves both points doubled.
FUNCTION void butterfly(uint* low, uint* high, Factor w, uint p, bool inverse) {
  const uint x = *low;
  const uint y = inverse ? *high : multiply_by(*high, w, p);
  *low = add_modulo(x, y, p);
  *high = inverse ? multiply_by(x - y + p, w, p) : subtract_modulo(x, y, p);
}

// x[i] is a point of the i-th sixteenth of `block`. Bits 3 to 0 of `active` tell which of the levels are done.
FUNCTION void butterflies(uint* x, GLOBAL const uint* twiddles, uint block, uint active, uint p, bool inverse) {
  if (active == 0) return;
  Factor w[16];  // As a heap: level l has places 2^l and on. All are loaded first, so that their latencies overlap.
  w[1] = load_twiddle(twiddles, block);
  UNROLL
  for (uint place = 2; place < 16; place += 2) {
    const uint first = place < 4 ? 2 : place < 8 ? 4 : 8;
    const Quad pair = load_aligned_quad((GLOBAL const uchar*)(twiddles + 2 * block * first) + 8 * (place - first));
    const Factor even = {pair.word[0], pair.word[1]};
    const Factor odd = {pair.word[2], pair.word[3]};
    w[place] = even;
    w[place + 1] = odd;
  }
  UNROLL
  for (uint step = 0; step < 4; ++step) {
    const uint span = inverse ? 1u << step : 8u >> step;
    if ((active & span) == 0) continue;
    UNROLL
    for (uint i = 0; i < 16; ++i) {
      if ((i & span) == 0) butterfly(&x[i], &x[i + span], w[(16 + i) / (2 * span)], p, inverse);
    }
  }
}
