#pragma once

// The shared subset, as OpenCL C 1.2.

#ifdef cl_intel_vec_len_hint
#define COMPILER_INTEL_CPU
#elif defined(cl_intel_device_attribute_query)
#define COMPILER_INTEL_GPU
#endif

#ifdef COMPILER_INTEL_CPU
// Its vectoriser, over work-items, takes minutes on kernels that are vectors already, and crashes on some others.
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1), intel_vec_len_hint(1)))
#else
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#endif

#ifndef FUNCTION  // A simulator may need functions that are not inlined.
#ifdef COMPILER_INTEL_GPU
// Its SPIR-V reader forgets a function's loop pragmas at each call of one that it has not read yet, which leaves arrays
// in private memory. Static functions come after their callers there, and others before.
#define FUNCTION __attribute__((always_inline))
#else
#define FUNCTION static inline __attribute__((always_inline))
#endif
#endif

typedef long slong;  // CUDA's long has 32 bits on Windows.

#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local
#define CONSTANT_ARRAY __constant
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

// Macros, because some compilers look for these calls in the kernel itself.
#define local_index() ((uint)get_local_id(0))
#define launch_group_index() ((uint)get_group_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define local_barrier() barrier(CLK_LOCAL_MEM_FENCE)

#define local_address(pointer) ((uint)(size_t)(pointer))
#define local_word_at(address) ((LOCAL const uint*)(size_t)(address))

#define atomic_xor_uint atomic_xor
#define atomic_add_uint atomic_add
#define atomic_or_uint atomic_or
#define atomic_min_uint atomic_min
#define atomic_max_uint atomic_max

#if WORD_LANES > 1 && defined(__clang__)
// Vectors may be wider than the registers. No call passes one, since all are inlined, and PoCL prints any warning.
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#if WORD_LANES == 16
typedef uint16 Word;
typedef ulong16 Word64;
#define widen_word convert_ulong16
#define low_word convert_uint16
#define word_from_lanes(lanes) vload16(0, lanes)
#define word_to_lanes(word, lanes) vstore16(word, 0, lanes)
#elif WORD_LANES == 8
typedef uint8 Word;
typedef ulong8 Word64;
#define widen_word convert_ulong8
#define low_word convert_uint8
#define word_from_lanes(lanes) vload8(0, lanes)
#define word_to_lanes(word, lanes) vstore8(word, 0, lanes)
#endif

FUNCTION uint multiply_high(uint a, uint b) { return mul_hi(a, b); }
FUNCTION uint leading_zeros(uint x) { return clz(x); }

FUNCTION slong multiply_signed(int a, int b) {
#ifdef cl_nv_pragma_unroll
  // NVIDIA's compiler widens a factor outside a loop, and then takes three products inside.
  return upsample(mul_hi(a, b), (uint)a * (uint)b);
#elif defined(COMPILER_INTEL_GPU)
  // This compiler takes three products for a signed one, and one for an unsigned one.
  return (slong)upsample(mul_hi((uint)a, (uint)b) - (uint)(a & b >> 31) - (uint)(b & a >> 31), (uint)a * (uint)b);
#else
  return (slong)a * b;
#endif
}
