#pragma once

// What a compiler tells of its device, for a text that comes with no variant.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define TARGET_VOLTA_OR_LATER
#elif !defined(__CUDACC__) && (defined(__x86_64__) || defined(__aarch64__))
#define TARGET_CPU
#endif
