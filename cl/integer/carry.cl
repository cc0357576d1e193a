#pragma once

// Carries by a scan. A run of limbs stops a carry, makes one, or passes on the one that it gets; so what comes into a
// run is decided by the nearest lower run that does not pass.
//
// A sum takes two launches. In the first, each group adds up one segment as if no carry came in, and leaves a summary.
// In the second, limbs_apply_carries, each group finds its carry in the summaries below its own.

#include "cl/prelude/kernel.cl"

#define CARRY_PASS 2u  // The flag of any other run is the carry that it gives: 0 or 1.

// A group scans in two levels: within rows of items, then across the rows.
#define CARRY_ROW (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define CARRY_ROWS (GROUP_SIZE / CARRY_ROW)

typedef struct {
  uint items[GROUP_SIZE];
  uint rows[CARRY_ROWS];
  uint low_ones;
} CarryScan;

// An item's part in the sum of one segment.
typedef struct {
  uint carry;     // Into the next tile of 4 * GROUP_SIZE limbs.
  uint low_ones;  // The place of this item's lowest limb that is not all ones.
} SegmentSum;

FUNCTION uint nearest_decision(LOCAL const uint* flags, uint begin, uint end) {
  uint flag = CARRY_PASS;
  while (flag == CARRY_PASS && end > begin) flag = flags[--end];
  return flag;
}

FUNCTION uint carry_through(uint flag, uint carry) { return flag == CARRY_PASS ? carry : flag; }

// Returns the carry into this item's run, and takes `carry` from the group's lowest run to beyond its highest.
FUNCTION uint scan_carries(LOCAL CarryScan* scan, uint flag, uint* carry) {
  const uint item = local_index();
  const uint row = item / CARRY_ROW;
  scan->items[item] = flag;
  group_barrier();
  const uint from_row = nearest_decision(scan->items, row * CARRY_ROW, item);
  if (item % CARRY_ROW == CARRY_ROW - 1) scan->rows[row] = carry_through(flag, from_row);
  group_barrier();
  const uint decision = from_row != CARRY_PASS ? from_row : nearest_decision(scan->rows, 0, row);
  const uint carry_in = carry_through(decision, *carry);
  *carry = carry_through(nearest_decision(scan->rows, 0, CARRY_ROWS), *carry);
  return carry_in;
}

FUNCTION SegmentSum start_segment(LOCAL CarryScan* scan, uint segment_limbs, uint carry) {
  if (local_index() == 0) scan->low_ones = segment_limbs;
  const SegmentSum segment = {carry, segment_limbs};
  return segment;
}

// The whole group adds one tile. This item's four limbs lie at `place` in the segment.
FUNCTION Quad add_in_segment(LOCAL CarryScan* scan, SegmentSum* segment, uint place, Quad a, Quad b) {
  Quad sum;
  ulong running = 0;
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    running = (running >> 32) + a.word[i] + b.word[i];
    sum.word[i] = (uint)running;
  }
  const bool all_ones = (sum.word[0] & sum.word[1] & sum.word[2] & sum.word[3]) == ~0u;
  running = (ulong)scan_carries(scan, all_ones ? CARRY_PASS : (uint)(running >> 32), &segment->carry) << 32;
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    running = (running >> 32) + sum.word[i];
    sum.word[i] = (uint)running;
    if (sum.word[i] != ~0u) segment->low_ones = min(segment->low_ones, place + i);
  }
  return sum;
}

// A summary is twice the count of the segment's low limbs that are all ones, plus the carry that it made.
FUNCTION void finish_segment(LOCAL CarryScan* scan, SegmentSum segment, GLOBAL uint* summary) {
  atomic_min_uint(&scan->low_ones, segment.low_ones);
  group_barrier();
  if (local_index() == 0) *summary = 2 * scan->low_ones + segment.carry;
}
