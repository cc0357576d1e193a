#pragma once

// Montgomery's product, a b / R modulo an odd n, for numbers below R that need not be below n. N is a multiple of TILE.
//
// One pass takes TILE limbs of a, and finds as many of the quotient q. Both stay in registers while the limbs of b and
// n stream past: a row of TILE products for each. So the registers that an item needs do not grow with N.

#include "cl/modular/workspace.cl"

// A sum that rows are added to, and that moves down a limb after each. even[i] has weight i, and odd[i] weight i + 1,
// so that each row is two chains of whole products. `low` has weight 0.
typedef struct {
  uint even[TILE + 1];
  uint odd[TILE + 1];
  ulong low;
} Columns;

#define ROWS_AT_ONCE 8

typedef struct {
  Columns sum;
  uint a[TILE];
  uint q[TILE];  // At first the lowest limbs of n.
  uint inverse;  // -1 / n, modulo 2^32.
  bool is_first;
  Number b;
  uint doubled_from;  // In a square, each product of two tiles is done once, with this part of b doubled.
  uint carried;       // The limb whose top bit that doubling moves on.
} Pass;

// `count` is TILE at most. As the loop's bound, it could be unrolled in part before it is known, and `limbs` would then
// have to stay in memory.
FUNCTION void load_limbs(Number number, uint first, uint* limbs, uint count) {
  number = &LIMB(number, first);
  UNROLL
  for (uint i = 0; i < TILE; ++i) {
    if (i < count) limbs[i] = LIMB(number, i);
  }
}

FUNCTION void store_tile(const uint* tile, Number number, uint first) {
  number = &LIMB(number, first);
  UNROLL
  for (uint i = 0; i < TILE; ++i) LIMB(number, i) = tile[i];
}

FUNCTION void add_row(Columns* sum, const uint* x, uint y) {
  add_alternate_products(sum->even, x, y, TILE);
  add_alternate_products(sum->odd, x + 1, y, TILE);
}

FUNCTION uint shift_out(Columns* sum) {
  const ulong lowest = sum->low + sum->even[0];
  sum->low = (lowest >> 32) + sum->even[1];
  UNROLL
  for (uint i = 0; i <= TILE; ++i) {  // Each step reads only what later ones replace.
    sum->even[i] = sum->odd[i];
    sum->odd[i] = i + 2 <= TILE ? sum->even[(i + 2) % (TILE + 1)] : 0;
  }
  return (uint)lowest;
}

// Rows `first` up to `end`. Those below TILE each find the limb of q that clears the lowest column, and the others
// each finish a limb of the product. The two flags are constants.
FUNCTION void add_rows(const Workspace* work, Pass* pass, uint first, uint end, bool finds_q, bool multiplies) {
  NO_UNROLL
  for (uint row = first; row < end; row += ROWS_AT_ONCE) {
    uint b[ROWS_AT_ONCE] = {0};
    uint n[ROWS_AT_ONCE] = {0};
    uint earlier[ROWS_AT_ONCE] = {0};
    if (multiplies) load_limbs(pass->b, row, b, ROWS_AT_ONCE);
    if (!finds_q) load_limbs(work->modulus, row, n, ROWS_AT_ONCE);
    if (!pass->is_first) load_limbs(work->product, row, earlier, ROWS_AT_ONCE);
    const Number out = &LIMB(work->product, finds_q ? work->limbs + row : row - TILE);
    const uint doubles = !finds_q && row >= pass->doubled_from ? 1 : 0;
    UNROLL
    for (uint i = 0; i < ROWS_AT_ONCE; ++i) {
      if (multiplies) add_row(&pass->sum, pass->a, funnel_left(b[i], pass->carried, doubles));
      pass->carried = b[i] & (0 - doubles);
      pass->sum.low += earlier[i];
      const uint q = ((uint)pass->sum.low + pass->sum.even[0]) * pass->inverse;
      add_row(&pass->sum, pass->q, finds_q ? q : n[i]);
      const uint limb = shift_out(&pass->sum);
      LIMB(out, i) = finds_q ? q : limb;
    }
  }
}

// Adds the products of the tile at limb `first`, and divides by 2^(32 TILE). The result's top tile goes to `top`, and
// the limb above that is returned.
FUNCTION uint run_pass(const Workspace* work, uint first, bool is_square, uint inverse, uint above, uint* top) {
  Pass pass = {{{0}, {0}, 0},
               {0},
               {0},
               inverse,
               first == 0,
               is_square ? work->power : work->factor,
               is_square ? first + TILE : work->limbs,
               0};
  load_limbs(work->power, first, pass.a, TILE);
  load_limbs(work->modulus, 0, pass.q, TILE);
  const uint skipped = is_square ? first : 0;
  if (skipped == 0) {
    add_rows(work, &pass, 0, TILE, true, true);
  } else {
    add_rows(work, &pass, 0, TILE, true, false);
  }
  if (work->limbs > TILE) {
    load_limbs(work->product, work->limbs, pass.q, TILE);
    add_rows(work, &pass, TILE, skipped, false, false);
    add_rows(work, &pass, max(skipped, (uint)TILE), work->limbs, false, true);
  }

  // The doubled part may have one bit more than b.
  const uint extra = 0 - (pass.carried >> 31);
  ulong column = pass.sum.low + above;
  UNROLL
  for (uint i = 0; i < TILE; ++i) {
    column += (ulong)pass.sum.even[i] + (pass.a[i] & extra);
    top[i] = (uint)column;
    column = (column >> 32) + pass.sum.odd[i];
  }
  return (uint)column + pass.sum.even[TILE];
}

// The power's tile at limb `first` becomes x - (n & mask) - borrow. Returns the next borrow.
FUNCTION uint subtract_tile(const Workspace* work, uint first, const uint* x, uint mask, uint borrow) {
  uint tile[TILE];
  load_limbs(work->modulus, first, tile, TILE);
  UNROLL
  for (uint i = 0; i < TILE; ++i) tile[i] &= mask;
  borrow = subtract_limbs(x, tile, tile, borrow, TILE);
  store_tile(tile, work->power, first);
  return borrow;
}

// What cl/modular/steps.cl asks for.

FUNCTION bool takes_modulus(const Workspace* work) { return LIMB(work->modulus, 0) % 2 != 0; }

FUNCTION void multiply_power(const Workspace* work, bool is_square) {
  // Newton's method doubles the right bits of an inverse, and this first guess has five.
  const uint n = LIMB(work->modulus, 0);
  uint inverse = 3 * n ^ 2;
  UNROLL
  for (uint i = 0; i < 3; ++i) inverse *= 2 - n * inverse;

  const uint last = work->limbs - TILE;
  uint top[TILE];
  uint above = 0;
  NO_UNROLL
  for (uint first = 0;; first += TILE) {
    above = run_pass(work, first, is_square, 0 - inverse, above, top);
    if (first == last) break;
    store_tile(top, work->product, last);
  }

  // The result is below R + n, so one subtraction brings it below R.
  uint borrow = 0;
  NO_UNROLL
  for (uint first = 0; first < last; first += TILE) {
    uint tile[TILE];
    load_limbs(work->product, first, tile, TILE);
    borrow = subtract_tile(work, first, tile, 0 - above, borrow);
  }
  subtract_tile(work, last, top, 0 - above, borrow);
}

// R - n is R modulo n, and since n is odd it has no carry.
FUNCTION void set_power_to_one(const Workspace* work) {
  for (uint i = 0; i < work->limbs; ++i) LIMB(work->power, i) = ~LIMB(work->modulus, i) | (i == 0 ? 1 : 0);
}

// A product with 1 is at most n.
FUNCTION void store_power(const Workspace* work, GLOBAL uint* results, uint width, ulong item) {
  uint differences = 0;
  for (uint i = 0; i < width; ++i) differences |= LIMB(work->power, i) ^ LIMB(work->modulus, i);
  if (differences == 0) set_number(work->power, width, 0);
  store_number(work->power, results, width, item);
}
