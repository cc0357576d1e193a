#pragma once

// The subset that OpenCL C, CUDA and C++ share. The host has its own in cl/prelude/host.hpp.
//
// Above a program's text stand GROUP_SIZE, WORD_LANES, EXCHANGE_WIDTH, VARIANT_ and the variant's name, and HAS_ and
// the name of each ability that the device has.

#if defined(__CUDACC__)
#include "cl/prelude/cuda.cl"
#elif !defined(__cplusplus)
#include "cl/prelude/opencl.cl"
#endif
