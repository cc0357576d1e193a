#pragma once

// The division steps of Bernstein and Yang, for an odd f. A step takes f and g to g and (g - f) / 2 if g is odd and
// delta is positive, and else to f and (g + (g mod 2) f) / 2. So the lowest n bits of f and g decide n steps.

#include "cl/prelude/prelude.cl"

// 2^steps times the new f is ff f + fg g, and likewise for g. A row's magnitudes add up to 2^steps at most.
typedef struct {
  int ff;
  int fg;
  int gf;
  int gg;
} Transition;

// `delta` is twice the paper's, which here starts at 1/2. `steps` is a constant of up to 30.
FUNCTION Transition division_steps(int* delta, uint f, uint g, uint steps) {
  Transition t = {1, 0, 0, 1};
  UNROLL
  for (uint step = 0; step < steps; ++step) {
    const int odd = (int)(g & 1);
    const bool swaps = odd != 0 && *delta > 0;
    const int sign = swaps ? -1 : odd;
    const Transition next = {2 * (swaps ? t.gf : t.ff), 2 * (swaps ? t.gg : t.fg), t.gf + sign * t.ff,
                             t.gg + sign * t.fg};
    const uint even = g + (uint)sign * f;
    f = swaps ? g : f;
    g = even >> 1;
    t = next;
    *delta = (swaps ? -*delta : *delta) + 2;
  }
  return t;
}
