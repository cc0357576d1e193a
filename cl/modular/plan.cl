#pragma once

// What the host and the kernels of modular arithmetic agree on.
//
// An item is one problem. A team of neighbouring work-items, its lanes, solves it. Each lane holds a tile of every
// number's digits, and the first lane the lowest.

#include "cl/prelude/prelude.cl"

enum { integer_digit_bits = 29, double_digit_bits = 37 };

// A team's digits hold this many bits more than its operands, so that a sum of two is within half the scaled modulus.
enum { spare_bits = 3 };
// An inverse's cofactors grow by half an operand in each of its rounds, of which there are under 2^10.
enum { cofactor_spare_bits = spare_bits + 10 };

// Item i's number starts at limb i * stride, which is 0 for one that all share.
typedef struct {
  uint width;
  uint stride;
} NumberLayout;

typedef struct {
  NumberLayout a;
  NumberLayout b;  // The exponents, or the second operands.
  NumberLayout modulus;
  uint result_width;
  uint count;
  uint first_item;  // Those of earlier waves.
  uint lanes;
  uint tile;
  uint slots;  // The numbers that each item keeps in memory.
} ModularPlan;

// Long work is cut into runs of steps. A task is one run for one group of items, and tasks count through all groups
// and then on to the next run.
typedef struct {
  uint first;
  uint groups;
  uint steps;
} Tasks;

// A tile in memory takes whole quads.
FUNCTION uint stored_tile_words(uint tile, uint digit_words) { return (tile * digit_words + 3) / 4 * 4; }

enum { modular_sum, modular_difference, modular_product };

// A power keeps itself in the first slot, and its table of the base's powers in the others.
enum { power_slot, first_table_slot };

// The window for exponents of this many bits. With one bit, a sparse exponent such as 65537 needs no table. A secret
// exponent reads its whole table for each window.
FUNCTION uint window_bits(uint exponent_bits, bool is_secret) {
  if (is_secret) return 4;
  return exponent_bits <= 24 ? 1 : exponent_bits <= 96 ? 3 : exponent_bits <= 384 ? 4 : exponent_bits <= 1536 ? 5 : 6;
}

// The windows below the highest.
FUNCTION uint lower_windows(uint exponent_bits, uint window) { return (max(exponent_bits, 1u) - 1) / window; }

// A step is one product: for each power in the table from the second on, then for each lower window its squares and
// its factor, and one to end.
FUNCTION uint table_steps(uint window) { return (1u << window) - 2; }
FUNCTION uint power_step_count(uint exponent_bits, uint window) {
  return table_steps(window) + lower_windows(exponent_bits, window) * (window + 1) + 1;
}

// Lucas's test keeps a + b sqrt(D), and the two products that its square is made of.
enum { rational_slot, root_slot, p_slot, r_slot, lucas_slots };
