#pragma once

// For a long loop that is unrolled only so that its arrays can be registers. A CPU has too few for them anyway, and
// compiles the rolled loop much sooner.

#include "cl/prelude/language.cl"

#if GROUP_SIZE > 1
#define UNROLL_ON_GPU UNROLL
#else
#define UNROLL_ON_GPU NO_UNROLL
#endif
