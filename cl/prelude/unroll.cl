#pragma once

// Code that is copied only so that its arrays can be registers. A CPU has too few for them anyway, and compiles it much
// sooner with one copy.

#include "cl/prelude/language.cl"

// For a long loop.
#if GROUP_SIZE > 1
#define UNROLL_ON_GPU UNROLL
#else
#define UNROLL_ON_GPU NO_UNROLL
#endif

// For a long function that has several callers, and no barrier.
#if GROUP_SIZE == 1 && defined(__OPENCL_VERSION__)
#define INLINE_ON_GPU static inline __attribute__((noinline))
#else
#define INLINE_ON_GPU FUNCTION
#endif
