#pragma once

// The shared subset, as CUDA.

typedef unsigned char uchar;
typedef unsigned int uint;
typedef unsigned long long ulong;
typedef long long slong;

#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE)
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__
#define CONSTANT_ARRAY __constant__ const
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define local_index() threadIdx.x
#define launch_group_index() blockIdx.x
#define group_barrier() __syncthreads()
#define local_barrier() __syncthreads()

#define local_address(pointer) ((uint)__cvta_generic_to_shared(pointer))
#define local_word_at(address) ((const uint*)__cvta_shared_to_generic(address))

#define atomic_xor_uint atomicXor
#define atomic_add_uint atomicAdd
#define atomic_or_uint atomicOr
#define atomic_min_uint atomicMin
#define atomic_max_uint atomicMax

FUNCTION uint multiply_high(uint a, uint b) { return __umulhi(a, b); }
// See cl/prelude/opencl.cl.
FUNCTION slong multiply_signed(int a, int b) { return (slong)((ulong)__mulhi(a, b) << 32 | (uint)a * (uint)b); }
FUNCTION uint leading_zeros(uint x) { return __clz(x); }
