#pragma once

// The levels of a transform above its last eight, up to eight in a pass over the work buffer. `depth` levels are above
// the pass, so it sees blocks of 2^-depth of a transform. A block is 2^levels long rows, or 16 if that is more, and a
// tile is a strip of them. So the fewer the levels, the longer are the runs of memory that a group reads.

#include "cl/integer/butterflies.cl"
#include "cl/integer/limbs.cl"
#include "cl/integer/tile.cl"
#include "cl/prelude/unroll.cl"

typedef struct {
  uint prime;
  uint slot;        // Which transform of the plane.
  uint block;       // Which block of that transform.
  uint row_levels;  // It has 2^row_levels rows,
  uint row_points;
  uint column_levels;  // and the strip 2^column_levels columns.
  uint first_column;
  ulong start;  // Of the block, in the work buffer.
} Strip;

// Neighbouring groups have the same limbs for different primes, and so share them in the cache.
FUNCTION Strip strip_of(uint group, Transform transform, uint depth, uint levels) {
  Strip strip;
  strip.prime = group % PRIME_COUNT;
  strip.row_levels = max(levels, 4u);
  strip.row_points = transform.width << (transform.levels - depth - strip.row_levels);
  strip.column_levels = 4 + TILE_LEVELS - strip.row_levels;
  const uint strips = ((strip.row_points - 1) >> strip.column_levels) + 1;
  const uint block = group / PRIME_COUNT / strips;
  strip.slot = block >> depth;
  strip.block = block - (strip.slot << depth);
  strip.first_column = group / PRIME_COUNT % strips << strip.column_levels;
  strip.start = (ulong)strip.prime * transform.plane + (block * strip.row_points << strip.row_levels);
  return strip;
}

// A work-item's points in one step.
typedef struct {
  bool exists;
  uint first;  // In the block.
  uint step;
  uint first_in_tile;
  uint step_in_tile;
  uint root;  // In the heap of twiddles.
  uint active;
} Share;

FUNCTION Share share_of(Strip strip, uint levels, uint item, bool coarse) {
  const uint k = item >> strip.column_levels;
  const uint column = item - (k << strip.column_levels);
  const uint row = coarse ? k : 16 * k;
  const uint sixteenth = 1u << (strip.row_levels - 4);
  const Share share = {strip.first_column + column < strip.row_points,
                       row * strip.row_points + strip.first_column + column,
                       coarse ? sixteenth * strip.row_points : strip.row_points,
                       coarse ? item : (row << strip.column_levels) + column,
                       coarse ? TILE_ROWS : 1u << strip.column_levels,
                       coarse ? 1 : sixteenth + k,
                       coarse ? ~(15u >> levels) & 15 : sixteenth - 1};
  return share;
}

// The pass, from the points that the work-items have read for its first step.
FUNCTION void finish_pass(uint (*points)[16], LOCAL uint* tile, LOCAL TwiddleHeap* heap, GLOBAL const uint* twiddles,
                          Strip strip, uint levels, bool inverse, GLOBAL uint* block) {
  const uint p = prime_at(strip.prime);
  for (uint turn = 0; turn < TILE_TURNS; ++turn) fill_heap(heap, twiddles, strip.block, tile_item(turn));
  local_barrier();
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const Share share = share_of(strip, levels, tile_item(turn), !inverse);
    if (!share.exists) continue;
    butterflies(points[turn], heap, share.root, share.active, p, inverse);
    write_tile(tile + share.first_in_tile, share.step_in_tile, points[turn]);
  }
  local_barrier();
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const Share share = share_of(strip, levels, tile_item(turn), inverse);
    if (!share.exists) continue;
    uint x[16];
    read_tile(tile + share.first_in_tile, share.step_in_tile, x);
    butterflies(x, heap, share.root, share.active, p, inverse);
    write_points(block + share.first, share.step, x);
  }
}

// The first pass takes its points from the operands' limbs.
KERNEL void ntt_forward_levels(ulong first_group, const Transform transform, uint depth, uint levels,
                               GLOBAL const uint* tables, ulong tables_offset, const Numbers a_numbers,
                               GLOBAL const uint* a, ulong a_offset, const Numbers b_numbers, GLOBAL const uint* b,
                               ulong b_offset, GLOBAL uint* work, ulong work_offset) {
  LOCAL_ARRAY uint tile[TILE_ROWS * TILE_COLUMNS];
  LOCAL_ARRAY TwiddleHeap heap;
  const Strip strip = strip_of((uint)group_index(), transform, depth, levels);
  work += work_offset + strip.start;

  const uint b_item = strip.slot - transform.a_count;
  const bool is_a = strip.slot < transform.a_count;
  GLOBAL const uint* const limbs =
      is_a ? a + a_offset + strip.slot * a_numbers.stride : b + b_offset + b_item * b_numbers.stride;
  const uint limb_count = is_a ? limbs_of(a_numbers, strip.slot) : limbs_of(b_numbers, b_item);

  uint points[TILE_TURNS][16];
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const Share share = share_of(strip, levels, tile_item(turn), true);
    if (share.exists && depth > 0) read_points(work + share.first, share.step, points[turn]);
    if (!share.exists || depth > 0) continue;
    UNROLL_ON_GPU
    for (uint i = 0; i < 16; ++i)
      points[turn][i] = point_of(load_limb(limbs, limb_count, share.first + i * share.step), prime_at(strip.prime));
  }
  finish_pass(points, tile, &heap, twiddles_for(tables + tables_offset, transform, strip.prime, false), strip, levels,
              false, work);
}

KERNEL void ntt_inverse_levels(ulong first_group, const Transform transform, uint depth, uint levels,
                               GLOBAL const uint* tables, ulong tables_offset, GLOBAL uint* work, ulong work_offset) {
  LOCAL_ARRAY uint tile[TILE_ROWS * TILE_COLUMNS];
  LOCAL_ARRAY TwiddleHeap heap;
  const Strip strip = strip_of((uint)group_index(), transform, depth, levels);
  work += work_offset + strip.start;

  uint points[TILE_TURNS][16];
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const Share share = share_of(strip, levels, tile_item(turn), false);
    if (share.exists) read_points(work + share.first, share.step, points[turn]);
  }
  finish_pass(points, tile, &heap, twiddles_for(tables + tables_offset, transform, strip.prime, true), strip, levels,
              true, work);
}
