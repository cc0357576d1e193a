#pragma once

// What the host tells the kernels of a batch of products.

#include "cl/integer/numbers.cl"
#include "cl/integer/residues.cl"

// A group works on a tile of this many levels, rows and, at most, columns.
#define TILE_LEVELS 8u
#define TILE_ROWS (1u << TILE_LEVELS)
#define TILE_COLUMNS 16

// Each operand becomes 2^levels rows of `width` points, for each prime. The work buffer has a plane for each prime,
// which holds the transforms of all first operands and then those of the second ones.
typedef struct {
  uint width;  // 10, 12, 14 or 16.
  uint levels;
  uint a_count;
  uint b_count;  // As many as a_count; or 1 for a shared operand; or 0 for squares.
  uint plane;
  uint twiddle_count;  // In the table of each prime and direction.
} Transform;

// Result i is a_i * b_i + addend_i * 2^(32 addend_skip), and starts at limb i * stride.
typedef struct {
  Numbers a;
  Numbers b;
  Numbers addend;
  uint addend_skip;
  uint stride;
  uint points;   // Of one transform, or zero. The columns from there on go by schoolbook,
  uint wrapped;  // and so do this many first ones, into which the transform has wrapped those.
  uint plane;
  Factor garner[6];
} ProductPlan;
