#pragma once

// Running sums of counts. A group takes a tile of them, and the tiles' totals are scanned in the same way. A tile goes
// through local memory, so that neighbouring items read and write neighbouring counts.

#include "cl/prelude/kernel.cl"
#include "cl/scan/tile.cl"

#define SCAN_RUN (scan_tile_counts / GROUP_SIZE)

typedef struct {
  ulong counts[scan_tile_counts];
  ulong ends[GROUP_SIZE];  // The sum up to the end of each item's run.
} ScanTile;

// The whole group calls this. Returns how many of the tile's counts there are.
FUNCTION uint sum_tile(LOCAL ScanTile* tile, GLOBAL const ulong* values, ulong left) {
  const uint size = (uint)min(left, (ulong)scan_tile_counts);
  for (uint i = local_index(); i < size; i += GROUP_SIZE) tile->counts[i] = values[i];
  local_barrier();
  ulong end = 0;
  for (uint i = local_index() * SCAN_RUN; i < min((local_index() + 1) * SCAN_RUN, size); ++i) end += tile->counts[i];
  for (uint reach = 1; reach < GROUP_SIZE; reach *= 2) {
    tile->ends[local_index()] = end;
    local_barrier();
    end += tile->ends[(local_index() - reach) % GROUP_SIZE] & (local_index() < reach ? 0 : ~(ulong)0);
    local_barrier();
  }
  tile->ends[local_index()] = end;
  return size;
}

KERNEL void scan_total_tiles(ulong first_group, ulong count, GLOBAL const ulong* values, ulong values_offset,
                             GLOBAL ulong* totals, ulong totals_offset) {
  LOCAL_ARRAY ScanTile tile;
  const ulong first = group_index() * scan_tile_counts;
  sum_tile(&tile, values + values_offset + first, count - first);
  if (local_index() == GROUP_SIZE - 1) totals[totals_offset + group_index()] = tile.ends[GROUP_SIZE - 1];
}

// Each value becomes the sum of those before it, and values[count] the sum of all. The first tile needs no total.
KERNEL void scan_tiles(ulong first_group, ulong count, GLOBAL const ulong* totals, ulong totals_offset,
                       GLOBAL ulong* values, ulong values_offset) {
  LOCAL_ARRAY ScanTile tile;
  const ulong first = group_index() * scan_tile_counts;
  values += values_offset + first;
  const uint size = sum_tile(&tile, values, count - first);
  ulong sum = (first == 0 ? 0 : totals[totals_offset + group_index()]) + tile.ends[local_index()];
  if (local_index() == GROUP_SIZE - 1 && first + size == count) values[size] = sum;
  for (uint i = min((local_index() + 1) * SCAN_RUN, size); i > local_index() * SCAN_RUN; --i) {
    sum -= tile.counts[i - 1];
    tile.counts[i - 1] = sum;
  }
  local_barrier();
  for (uint i = local_index(); i < size; i += GROUP_SIZE) values[i] = tile.counts[i];
}
