#pragma once

#include "cl/integer/limbs.cl"
#include "cl/integer/numbers.cl"

// Limb i of each result is the 32 bits of its source that start `bits` into limb i + skip. A left shift has a negative
// `skip`, whose indices wrap to beyond any number's end and so read as zero.
//
// `count` is the results' limbs together. Where there are several results, each has a multiple of four limbs.
KERNEL void limbs_shift(ulong first_group, const Numbers sources, GLOBAL const uint* in, ulong in_offset, uint skip,
                        uint bits, uint group_limbs, uint count, const Numbers results, GLOBAL uint* out,
                        ulong out_offset) {
  const uint first = (uint)group_index() * group_limbs;
  const uint end = min(first + group_limbs, count);
  for (uint index = first + 4 * local_index(); index < end; index += 4 * GROUP_SIZE) {
    const uint item = index / results.limbs;
    const uint place = index % results.limbs;
    uint source[5];
    UNROLL
    for (uint i = 0; i < 5; ++i) {
      source[i] = load_limb(in + in_offset + item * sources.stride, limbs_of(sources, item), place + skip + i);
    }
    Quad shifted;
    UNROLL
    for (uint i = 0; i < 4; ++i) shifted.word[i] = (uint)(((ulong)source[i + 1] << 32 | source[i]) >> bits);
    store_limbs(out + out_offset + item * results.stride, results.limbs, place, shifted);
  }
}
