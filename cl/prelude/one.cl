#pragma once

// What add_on_idle_pipe takes as `one`, for a kernel that has no such argument.

#include "cl/prelude/prelude.cl"

FUNCTION uint hidden_one(void) {
  uint one = 1;
#if defined(VARIANT_PTX) && defined(HAS_IDLE_MULTIPLIER)
  asm("{ .reg .u32 groups; mov.u32 groups, %%nctaid.x; min.u32 %0, groups, 1; }" : "=r"(one));
#endif
  return one;
}
