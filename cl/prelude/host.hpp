#pragma once

// The shared subset, as host C++. A family includes its core functions, and never its kernels, in this namespace.

#include <algorithm>
#include <cstdint>

#define WORD_LANES 1
#define INLINE_PTX 0

#define FUNCTION inline
#define CONSTANT_ARRAY inline constexpr
#ifdef __GNUC__
#define UNROLL _Pragma("GCC unroll 64")
#else
#define UNROLL
#endif
#define NO_UNROLL

namespace portakern::core {

using std::min;

using uchar = std::uint8_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

FUNCTION uint multiply_high(uint a, uint b) { return static_cast<uint>(ulong{a} * b >> 32); }

#include "cl/prelude/words.cl"
// After the words, which they use.
#include "cl/prelude/carries.cl"
#include "cl/prelude/quad.cl"

}  // namespace portakern::core
