#pragma once

// What some processors have an instruction for. Each ability is a set of primitives: a vendor's file defines those of
// the abilities that the device has, and the portable file all the others.

#include "cl/prelude/portable.cl"

#ifdef VARIANT_PTX
#include "cl/prelude/nvidia.cl"
#elif defined(VARIANT_AMDGCN)
#include "cl/prelude/amd.cl"
#elif defined(VARIANT_XE)
#include "cl/prelude/intel.cl"
#endif

FUNCTION void exchange_bits(Word* a, Word* b, uint bits) {
  bits >= 8 ? exchange_bytes(a, b, bits / 8) : exchange_by_masks(a, b, bits);
}

FUNCTION Word64 rotate_left_64(Word64 x, uint bits) { return rotate_right_64(x, 64 - bits); }

FUNCTION Word reverse_lane_bytes(Word x) {
#if WORD_LANES == 1
  return reverse_bytes(x);
#else
  return choose_bits(0x00ff00ffu, rotate_left(x, 8), rotate_right(x, 8));
#endif
}
