#pragma once

#include "cl/prelude/language.cl"

// A hint that these bytes are going to be read. It changes no result.
FUNCTION void prefetch_bytes(GLOBAL const uchar* bytes) {
#ifdef VARIANT_PTX
  asm volatile("prefetch.global.L1 [%0];" : : "l"(bytes));
#else
  (void)bytes;
#endif
}
