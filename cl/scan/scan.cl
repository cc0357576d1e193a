#pragma once

// Running sums of counts. An item takes a run of `run` counts, and the runs' totals are scanned in the same way.

#include "cl/prelude/kernel.cl"

KERNEL void scan_total_runs(ulong first_group, uint run, ulong count, GLOBAL const ulong* values, ulong values_offset,
                            GLOBAL ulong* totals, ulong totals_offset) {
  const ulong first = item_index() * run;
  if (first >= count) return;
  ulong total = 0;
  for (ulong i = first; i < min(first + run, count); ++i) total += values[values_offset + i];
  totals[totals_offset + item_index()] = total;
}

// Each value becomes the sum of those before it, and values[count] the sum of all. The first run needs no total.
KERNEL void scan_runs(ulong first_group, uint run, ulong count, GLOBAL const ulong* totals, ulong totals_offset,
                      GLOBAL ulong* values, ulong values_offset) {
  const ulong first = item_index() * run;
  if (first >= count) return;
  values += values_offset;
  ulong sum = first == 0 ? 0 : totals[totals_offset + item_index()];
  for (ulong i = first; i < min(first + run, count); ++i) {
    const ulong value = values[i];
    values[i] = sum;
    sum += value;
  }
  if (first + run >= count) values[count] = sum;
}
