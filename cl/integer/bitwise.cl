#pragma once

#include "cl/integer/limbs.cl"

FUNCTION uint table_mask(uint table, uint entry) { return 0 - (table >> entry & 1); }

// Where `a` has the bit x and `b` has y, `out` gets bit 2 x + y of `table`.
KERNEL void limbs_combine(ulong first_group, uint a_count, GLOBAL const uint* a, ulong a_offset, uint b_count,
                          GLOBAL const uint* b, ulong b_offset, uint table, uint group_limbs, uint count,
                          GLOBAL uint* out, ulong out_offset) {
  const uint first = (uint)group_index() * group_limbs;
  const uint end = min(first + group_limbs, count);
  for (uint index = first + 4 * local_index(); index < end; index += 4 * GROUP_SIZE) {
    Quad x = load_limbs(a + a_offset, a_count, index);
    const Quad y = load_limbs(b + b_offset, b_count, index);
    UNROLL
    for (uint i = 0; i < 4; ++i) {
      x.word[i] = (~x.word[i] & ~y.word[i] & table_mask(table, 0)) | (~x.word[i] & y.word[i] & table_mask(table, 1)) |
                  (x.word[i] & ~y.word[i] & table_mask(table, 2)) | (x.word[i] & y.word[i] & table_mask(table, 3));
    }
    store_limbs(out + out_offset, count, index, x);
  }
}
