#pragma once

// Numbers of a few limbs in registers. `count` is a constant wherever these are inlined.

#include "cl/prelude/prelude.cl"
#include "cl/prelude/unroll.cl"

#define SHORT_LIMBS 32

// x = x * factor + addend. Returns the limb that passes the end.
INLINE_ON_GPU uint scale_short(uint* x, uint count, uint factor, uint addend) {
  UNROLL
  for (uint i = 0; i < SHORT_LIMBS; ++i) {
    if (i >= count) continue;
    const ulong product = (ulong)x[i] * factor + addend;
    x[i] = (uint)product;
    addend = (uint)(product >> 32);
  }
  return addend;
}

// Stores the first `limbs` of x.
FUNCTION void store_short(GLOBAL uint* out, uint limbs, const uint* x, uint count) {
  UNROLL
  for (uint i = 0; i < SHORT_LIMBS; ++i) {
    if (i < count && i < limbs) out[i] = x[i];
  }
}
