#pragma once

// The levels of a transform above its last eight, up to eight in a pass over the work buffer. `depth` levels are above
// the pass, so it sees blocks of 2^-depth of a transform. Each is 256 long rows, and a tile is a strip of 16 columns.
// Bits 7 to 0 of `active` tell which levels the pass does.

#include "cl/integer/butterflies.cl"
#include "cl/integer/limbs.cl"
#include "cl/integer/tile.cl"

typedef struct {
  uint prime;
  uint slot;   // Which transform of the plane.
  uint block;  // Which block of that transform.
  uint row_points;
  uint first_column;
  ulong start;  // Of the block, in the work buffer.
} Strip;

// Neighbouring groups have the same limbs for different primes, and so share them in the cache.
FUNCTION Strip strip_of(uint group, Transform transform, uint depth) {
  Strip strip;
  strip.prime = group % PRIME_COUNT;
  strip.row_points = transform.width << (transform.levels - depth - TILE_LEVELS);
  const uint strips = (strip.row_points + TILE_COLUMNS - 1) / TILE_COLUMNS;
  const uint block = group / PRIME_COUNT / strips;
  strip.slot = block >> depth;
  strip.block = block - (strip.slot << depth);
  strip.first_column = TILE_COLUMNS * (group / PRIME_COUNT % strips);
  strip.start = (ulong)strip.prime * transform.plane + block * TILE_ROWS * strip.row_points;
  return strip;
}

// The first pass takes its points from the operands' limbs.
KERNEL void ntt_forward_levels(ulong first_group, const Transform transform, uint depth, uint active,
                               GLOBAL const uint* tables, ulong tables_offset, const Numbers a_numbers,
                               GLOBAL const uint* a, ulong a_offset, const Numbers b_numbers, GLOBAL const uint* b,
                               ulong b_offset, GLOBAL uint* work, ulong work_offset) {
  LOCAL_ARRAY uint tile[TILE_WORDS];
  const Strip strip = strip_of((uint)group_index(), transform, depth);
  const uint p = prime_at(strip.prime);
  GLOBAL const uint* const twiddles = twiddles_for(tables + tables_offset, transform, strip.prime, false);
  work += work_offset + strip.start;

  const uint b_item = strip.slot - transform.a_count;
  const bool is_a = strip.slot < transform.a_count;
  GLOBAL const uint* const limbs =
      is_a ? a + a_offset + strip.slot * a_numbers.stride : b + b_offset + b_item * b_numbers.stride;
  const uint limb_count = is_a ? limbs_of(a_numbers, strip.slot) : limbs_of(b_numbers, b_item);

  uint x[16];
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / 16;
    const uint column = strip.first_column + tile_item(turn) % 16;
    if (column >= strip.row_points) continue;
    const uint first = k * strip.row_points + column;
    if (depth == 0) {
      UNROLL
      for (uint i = 0; i < 16; ++i)
        x[i] = residue_of(load_limb(limbs, limb_count, first + 16 * i * strip.row_points), p);
    } else {
      read_points(work + first, 16 * strip.row_points, x);
    }
    butterflies(x, twiddles, strip.block, active >> 4, p, false);
    write_tile(tile, k, column % 16, true, x);
  }
  group_barrier();
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / 16;
    const uint column = strip.first_column + tile_item(turn) % 16;
    if (column >= strip.row_points) continue;
    read_tile(tile, k, column % 16, false, x);
    butterflies(x, twiddles, 16 * strip.block + k, active & 15, p, false);
    write_points(work + 16 * k * strip.row_points + column, strip.row_points, x);
  }
}

KERNEL void ntt_inverse_levels(ulong first_group, const Transform transform, uint depth, uint active,
                               GLOBAL const uint* tables, ulong tables_offset, GLOBAL uint* work, ulong work_offset) {
  LOCAL_ARRAY uint tile[TILE_WORDS];
  const Strip strip = strip_of((uint)group_index(), transform, depth);
  const uint p = prime_at(strip.prime);
  GLOBAL const uint* const twiddles = twiddles_for(tables + tables_offset, transform, strip.prime, true);
  work += work_offset + strip.start;

  uint x[16];
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / 16;
    const uint column = strip.first_column + tile_item(turn) % 16;
    if (column >= strip.row_points) continue;
    read_points(work + 16 * k * strip.row_points + column, strip.row_points, x);
    butterflies(x, twiddles, 16 * strip.block + k, active & 15, p, true);
    write_tile(tile, k, column % 16, false, x);
  }
  group_barrier();
  for (uint turn = 0; turn < TILE_TURNS; ++turn) {
    const uint k = tile_item(turn) / 16;
    const uint column = strip.first_column + tile_item(turn) % 16;
    if (column >= strip.row_points) continue;
    read_tile(tile, k, column % 16, true, x);
    butterflies(x, twiddles, strip.block, active >> 4, p, true);
    write_points(work + k * strip.row_points + column, 16 * strip.row_points, x);
  }
}
