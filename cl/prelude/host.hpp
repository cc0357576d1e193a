#pragma once

// The shared subset, as host C++. A family includes its core functions, and never its kernels, in this namespace.

#include <algorithm>
#include <cstdint>

#define GROUP_SIZE 1
#define WORD_LANES 1

#define FUNCTION inline
#define GLOBAL
#define LOCAL
#define CONSTANT_ARRAY static constexpr
#ifdef __GNUC__
#define UNROLL _Pragma("GCC unroll 64")
#else
#define UNROLL
#endif
#define NO_UNROLL

namespace portakern::core {

using std::max;
using std::min;

using uchar = std::uint8_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;
using slong = std::int64_t;

FUNCTION uint local_index() { return 0; }
FUNCTION void group_barrier() {}
FUNCTION uint multiply_high(uint a, uint b) { return static_cast<uint>(ulong{a} * b >> 32); }
FUNCTION slong multiply_signed(int a, int b) { return slong{a} * b; }

#include "cl/prelude/prelude.cl"

}  // namespace portakern::core
