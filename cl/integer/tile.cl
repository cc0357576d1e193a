#pragma once

// A group works on a tile of 256 rows of up to 16 points, in two steps of four levels each. In the coarse step, item
// (k, column) has rows k, k + 16, k + 32 and so on; in the fine step, rows 16k to 16k + 15.

#include "cl/integer/product_plan.cl"
#include "cl/prelude/kernel.cl"

#define TILE_PITCH (TILE_COLUMNS + 1)  // Odd, so that items with a row each read different memory banks.
#define TILE_WORDS (TILE_ROWS * TILE_PITCH)

// A tile has 256 items' work, whatever the group's size.
#define TILE_TURNS (TILE_ROWS / GROUP_SIZE)
#define tile_item(turn) ((turn)*GROUP_SIZE + local_index())

FUNCTION uint tile_place(uint k, uint column, uint i, bool coarse) {
  return (coarse ? 16 * i + k : 16 * k + i) * TILE_PITCH + column;
}

FUNCTION void read_tile(LOCAL const uint* tile, uint k, uint column, bool coarse, uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] = tile[tile_place(k, column, i, coarse)];
}

FUNCTION void write_tile(LOCAL uint* tile, uint k, uint column, bool coarse, const uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) tile[tile_place(k, column, i, coarse)] = x[i];
}

FUNCTION void read_points(GLOBAL const uint* points, uint step, uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] = points[i * step];
}

FUNCTION void write_points(GLOBAL uint* points, uint step, const uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) points[i * step] = x[i];
}

// A limb is below 3p.
FUNCTION uint residue_of(uint limb, uint p) { return reduce_once(reduce_once(limb, p), p); }
