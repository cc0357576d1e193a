#pragma once

// Random input for the benchmark, and the kernels that measure a device's ceilings. Views are aligned to 16 bytes.

#include "cl/bench/core.cl"
#include "cl/prelude/kernel.cl"

KERNEL void bench_random(ulong first_group, uint seed, uint group_words, ulong count, GLOBAL uint* words,
                         ulong words_offset) {
  const ulong first = group_index() * group_words;
  for (ulong i = first + local_index(); i < min(first + group_words, count); i += GROUP_SIZE) {
    words[words_offset + i] = random_word(seed, i);
  }
}

KERNEL void bench_alu(ulong first_group, uint turns, GLOBAL const uint* in, ulong in_offset, GLOBAL uint* out,
                      ulong out_offset) {
  const ulong first = item_index() * WORD_LANES;
  uint lanes[WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) lanes[lane] = in[in_offset + first + lane];
  word_to_lanes(rotate_and_xor(word_from_lanes(lanes), turns), lanes);
  for (uint lane = 0; lane < WORD_LANES; ++lane) out[out_offset + first + lane] = lanes[lane];
}

KERNEL void bench_copy(ulong first_group, uint group_words, ulong count, GLOBAL const uint* in, ulong in_offset,
                       GLOBAL uint* out, ulong out_offset) {
  const ulong first = group_index() * group_words;
  for (ulong i = first + 4 * local_index(); i < min(first + group_words, count); i += 4 * GROUP_SIZE) {
    store_aligned_quad((GLOBAL uchar*)(out + out_offset + i),
                       load_aligned_quad((GLOBAL const uchar*)(in + in_offset + i)));
  }
}
