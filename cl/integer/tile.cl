#pragma once

// A group does up to eight levels on a tile of up to 4096 points, in two steps. In each, a work-item has sixteen points
// of one column. For the coarse step, they are from every sixteenth of the rows; for the fine step, from neighbours.

#include "cl/integer/product_plan.cl"
#include "cl/prelude/kernel.cl"

// A tile has 256 items' work, whatever the group's size.
#define TILE_TURNS (TILE_ROWS / GROUP_SIZE)
#define tile_item(turn) ((turn)*GROUP_SIZE + local_index())

// These take the first point's address. With an index that could wrap, each point would need an address of its own.
FUNCTION void read_tile(LOCAL const uint* points, uint step, uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] = points[(size_t)i * step];
}

FUNCTION void write_tile(LOCAL uint* points, uint step, const uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) points[(size_t)i * step] = x[i];
}

FUNCTION void read_points(GLOBAL const uint* points, uint step, uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) x[i] = points[(size_t)i * step];
}

FUNCTION void write_points(GLOBAL uint* points, uint step, const uint* x) {
  UNROLL
  for (uint i = 0; i < 16; ++i) points[(size_t)i * step] = x[i];
}

// A limb is below 3p, and this below 2p.
FUNCTION uint point_of(uint limb, uint p) { return reduce_once(limb, p); }
