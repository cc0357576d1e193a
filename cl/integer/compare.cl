#pragma once

#include "cl/integer/limbs.cl"

// Finds the highest of the limbs from `begin` to `end` where the numbers differ. `highest` starts as zero, and becomes
// twice the count of limbs up to that one, plus 1 if a's limb is the greater.
KERNEL void limbs_find_difference(ulong first_group, uint a_count, GLOBAL const uint* a, ulong a_offset, uint b_count,
                                  GLOBAL const uint* b, ulong b_offset, uint begin, uint end, uint group_limbs,
                                  GLOBAL uint* highest, ulong highest_offset) {
  LOCAL_ARRAY uint group_highest;
  if (local_index() == 0) group_highest = 0;
  group_barrier();
  const uint first = begin + (uint)group_index() * group_limbs;
  uint found = 0;
  for (uint index = first + local_index(); index < min(first + group_limbs, end); index += GROUP_SIZE) {
    const uint x = load_limb(a + a_offset, a_count, index);
    const uint y = load_limb(b + b_offset, b_count, index);
    if (x != y) found = 2 * (index + 1) + (x > y ? 1 : 0);
  }
  atomic_max_uint(&group_highest, found);
  group_barrier();
  if (local_index() == 0) atomic_max_uint(highest + highest_offset, group_highest);
}
