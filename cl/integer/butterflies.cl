#pragma once

// Four levels of a number-theoretic transform, on sixteen points in registers.

#include "cl/integer/twiddles.cl"
#include "cl/prelude/unroll.cl"

// Going forward, points are below 2p, which spares a reduction. The inverse takes points below p, and doubles them.
FUNCTION void butterfly(uint* low, uint* high, Factor w, uint p, bool inverse) {
  const uint x = inverse ? *low : reduce_once(*low, p);
  const uint y = inverse ? *high : multiply_by(*high, w, p);
  *low = inverse ? add_modulo(x, y, p) : x + y;
  *high = inverse ? multiply_by(x - y + p, w, p) : x - y + p;
}

// x[i] is a point of the i-th sixteenth of the block at place `root`. Bits 3 to 0 of `active` tell which of the levels
// are done.
INLINE_ON_GPU void butterflies(uint* x, LOCAL const TwiddleHeap* heap, uint root, uint active, uint p, bool inverse) {
  Factor w[16];
  read_heap(heap, root, w);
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
