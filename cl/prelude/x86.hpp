#pragma once

// The host's own instructions. Whether it has them is known only at run time.

#include <cstddef>

#include "cl/prelude/host.hpp"

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>
#include <immintrin.h>
#define HOST_IS_X86
#endif

namespace portakern::core {

/// sha256_compress of cl/sha256/core.cl, for each of `count` blocks of 64 bytes, with its 64 round `constants`.
/// find_sha256_instructions() gives one, or null.
using Sha256Blocks = void (*)(uint* state, const uchar* blocks, std::size_t count, const uint* constants);

/// aes_chain of cl/aes/serial.cl. find_aes_instructions() gives one, or null.
using AesChain = Quad (*)(const uint* keys, uint rounds, Quad link, const uchar* in, uchar* out, ulong count);

#ifdef HOST_IS_X86
// NOLINTBEGIN(portability-simd-intrinsics)

inline __m128i x86_load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }

// The instructions want the working variables as two vectors, whose names here list them from the highest lane down.
__attribute__((target("sha,ssse3"))) inline void x86_sha256_blocks(uint* state, const uchar* blocks, std::size_t count,
                                                                   const uint* constants) {
  constexpr int reversed = 0x1b;
  constexpr int upper_half = 0x0e;
  const __m128i big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  __m128i abef = _mm_shuffle_epi32(_mm_unpacklo_epi64(x86_load(state), x86_load(state + 4)), reversed);
  __m128i cdgh = _mm_shuffle_epi32(_mm_unpackhi_epi64(x86_load(state), x86_load(state + 4)), reversed);
  for (; count > 0; --count, blocks += 64) {
    const __m128i abef_before = abef;
    const __m128i cdgh_before = cdgh;
    __m128i w[4];
    UNROLL
    for (std::size_t i = 0; i < 16; ++i) {
      if (i < 4) {
        w[i] = _mm_shuffle_epi8(x86_load(blocks + 16 * i), big_endian);
      } else {
        const __m128i seven_back = _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4);
        const __m128i older_terms = _mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]), seven_back);
        w[i % 4] = _mm_sha256msg2_epu32(older_terms, w[(i + 3) % 4]);
      }
      // Two rounds make the old a, b, e and f the new c, d, g and h, so the vectors change roles twice.
      const __m128i sums = _mm_add_epi32(w[i % 4], x86_load(constants + 4 * i));
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(sums, upper_half));
    }
    abef = _mm_add_epi32(abef, abef_before);
    cdgh = _mm_add_epi32(cdgh, cdgh_before);
  }
  const __m128i feba = _mm_shuffle_epi32(abef, reversed);
  const __m128i hgdc = _mm_shuffle_epi32(cdgh, reversed);
  _mm_storeu_si128(reinterpret_cast<__m128i*>(state), _mm_unpacklo_epi64(feba, hgdc));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(state + 4), _mm_unpackhi_epi64(feba, hgdc));
}

__attribute__((target("aes"))) inline Quad x86_aes_chain(const uint* keys, uint rounds, Quad link, const uchar* in,
                                                         uchar* out, ulong count) {
  const uint* const last_key = keys + std::size_t{4} * rounds;
  __m128i block = x86_load(&link);
  for (; count > 0; --count, in += 16, out += 16) {
    block = _mm_xor_si128(block, _mm_xor_si128(x86_load(in), x86_load(keys)));
    for (const uint* key = keys + 4; key < last_key; key += 4) block = _mm_aesenc_si128(block, x86_load(key));
    block = _mm_aesenclast_si128(block, x86_load(last_key));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out), block);
  }
  _mm_storeu_si128(reinterpret_cast<__m128i*>(&link), block);
  return link;
}

// NOLINTEND(portability-simd-intrinsics)

inline AesChain find_aes_instructions() { return __builtin_cpu_supports("aes") ? x86_aes_chain : nullptr; }

inline Sha256Blocks find_sha256_instructions() {
  uint features = 0;
  uint unused = 0;
  const bool has_sha = __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) != 0 && (features & bit_SHA) != 0;
  return has_sha ? x86_sha256_blocks : nullptr;  // Every processor that has them has SSSE3.
}

template <class Work>
__attribute__((target("avx2,bmi,bmi2"), flatten)) void x86_with_avx2(const Work& work) {
  work();
}

template <class Work>
__attribute__((target("avx512f,avx512vl"), flatten)) void x86_with_avx512(const Work& work) {
  work();
}

/// Runs `work` as it is compiled for the processor's later instructions, which rotate with no copy.
template <class Work>
void with_later_instructions(const Work& work) {
  __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? x86_with_avx2(work) : work();
}

/// The same for a loop that the compiler turns into vectors.
template <class Work>
void with_widest_vectors(const Work& work) {
  __builtin_cpu_supports("avx512vl") ? x86_with_avx512(work) : with_later_instructions(work);
}
#else
inline AesChain find_aes_instructions() { return nullptr; }
inline Sha256Blocks find_sha256_instructions() { return nullptr; }

template <class Work>
void with_later_instructions(const Work& work) {
  work();
}

template <class Work>
void with_widest_vectors(const Work& work) {
  work();
}
#endif

}  // namespace portakern::core
