#pragma once

// Doubles, for a device that has HAS_FAST_DOUBLES. Both languages round their sums, quotients and fma correctly.

#include "cl/prelude/language.cl"

#ifdef __CUDACC__
FUNCTION ulong bits_of_double(double x) { return __double_as_longlong(x); }
FUNCTION double double_of_bits(ulong bits) { return __longlong_as_double(bits); }
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
FUNCTION ulong bits_of_double(double x) { return as_ulong(x); }
FUNCTION double double_of_bits(ulong bits) { return as_double(bits); }
#endif
