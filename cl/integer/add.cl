#pragma once

#include "cl/integer/carry.cl"
#include "cl/integer/limbs.cl"

// The first launch of a + b or, where `subtract` is 1, of a + ~b + 1.
KERNEL void limbs_add_segments(ulong first_group, uint a_count, GLOBAL const uint* a, ulong a_offset, uint b_count,
                               GLOBAL const uint* b, ulong b_offset, uint subtract, uint segment_limbs,
                               GLOBAL uint* summaries, ulong summaries_offset, uint count, GLOBAL uint* sum,
                               ulong sum_offset) {
  LOCAL_ARRAY CarryScan scan;
  const uint first = (uint)group_index() * segment_limbs;
  const uint limbs = min(segment_limbs, count - first);
  SegmentSum segment = start_segment(&scan, segment_limbs, first == 0 ? subtract : 0);
  for (uint tile = 0; tile < limbs; tile += 4 * GROUP_SIZE) {
    const uint place = tile + 4 * local_index();
    const Quad x = load_limbs(a + a_offset, a_count, first + place);
    Quad y = load_limbs(b + b_offset, b_count, first + place);
    UNROLL
    for (uint i = 0; i < 4; ++i) y.word[i] ^= 0u - subtract;
    store_limbs(sum + sum_offset, count, first + place, add_in_segment(&scan, &segment, place, x, y));
  }
  finish_segment(&scan, segment, summaries + summaries_offset + group_index());
}

// A carry into a segment turns its low ones into zeros and ends in the next limb, so only that limb is read.
KERNEL void limbs_apply_carries(ulong first_group, uint segment_limbs, GLOBAL const uint* summaries,
                                ulong summaries_offset, uint count, GLOBAL uint* sum, ulong sum_offset) {
  LOCAL_ARRAY uint nearest;  // Twice the distance to the nearest segment that does not pass, plus its carry.
  summaries += summaries_offset;
  sum += sum_offset;
  const uint segment = (uint)group_index();
  if (local_index() == 0) nearest = 2 * (segment + 1);
  group_barrier();
  for (uint distance = 1 + local_index(); distance <= segment; distance += GROUP_SIZE) {
    const uint summary = summaries[segment - distance];
    if (summary != 2 * segment_limbs) {
      atomic_min_uint(&nearest, 2 * distance + summary % 2);
      break;
    }
  }
  group_barrier();
  if (nearest % 2 == 0) return;

  const uint first = segment * segment_limbs;
  const uint low_ones = summaries[segment] / 2;
  const uint end = min(first + low_ones, count);
  const Quad zeros = {{0, 0, 0, 0}};
  for (uint index = first + 4 * local_index(); index < end; index += 4 * GROUP_SIZE)
    store_limbs(sum, end, index, zeros);
  if (local_index() == 0 && low_ones < segment_limbs && end < count) ++sum[end];
}
