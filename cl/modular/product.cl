#pragma once

// Products modulo any number but zero, with the long division woven in.
//
// The modulus n is shifted up to fill the team's digits, and all work is modulo that multiple m = n 2^shift. A product
// takes b's digits from the top. For each, a row multiplies the sum by B, adds a times the digit, and takes away the
// nearest multiple of m, as estimated from the top column. So factors and results lie within 0.57 m of zero, and a
// quotient within 1.2 B. No branch and no address depends on a value.

#include "cl/modular/numbers.cl"

typedef struct {
  Digit minus[MOST_TILE];  // -m
  Reciprocal reciprocal;
  Digit top_weight;  // B in the top lane, which keeps what leaves its last column, and 0 in the others.
  uint shift;
} Modulus;

// For zero, which a team with no item has, 1 stands in.
FUNCTION void load_modulus(const Team* team, Operand n, Modulus* modulus) {
  const uint bits = bit_length(n);
  modulus->shift = team->lanes * TILE_BITS - max(bits, 1u);
  load_number(team, n, (int)modulus->shift, -1, modulus->minus);
  if (bits == 0 && is_top_lane(team)) modulus->minus[TILE - 1] = digit_of(-((slong)1 << (DIGIT_BITS - 1)));
  modulus->reciprocal =
      reciprocal_of(digit_of(-value_of(modulus->minus[TILE - 1])), digit_of(-value_of(modulus->minus[TILE - 2])));
  modulus->top_weight = digit_of(is_top_lane(team) ? (slong)1 << DIGIT_BITS : 0);
}

// Adds `above` over the top column, and takes the multiple of m away.
FUNCTION void reduce_row(Team* team, const Modulus* modulus, Column above, Column* sum) {
  UNROLL_TILE
  for (uint j = (TILE - 2) % CARRY_SPACING; j < TILE - 1; j += CARRY_SPACING) relieve(&sum[j], &sum[j + 1]);
  sum[TILE - 1] = plus_product(sum[TILE - 1], small_column(above), modulus->top_weight);
  const Digit quotient = digit_of_lane(team, estimate_quotient(sum[TILE - 1], modulus->reciprocal), team->lanes - 1);
  FOR_EACH_DIGIT(j) sum[j] = plus_product(sum[j], modulus->minus[j], quotient);
}

// Of b, only the lowest `tiles` count. A square takes each pair of digits once: digit i of any tile meets the digits
// above place i of every tile twice, and those at place i once.
FUNCTION void multiply_rows(Team* team, Modulus* modulus, Digit* a, const Digit* b, uint tiles, bool is_square) {
  Column sum[MOST_TILE];
  FOR_EACH_DIGIT(j) sum[j] = zero_column();
  NO_UNROLL
  for (uint source = MOST_LANES > 1 ? tiles : 1; source-- > 0;) {
    FOR_EACH_DIGIT(j) {
      a[j] = sealed_digit(a[j]);
      modulus->minus[j] = sealed_digit(modulus->minus[j]);
    }
    modulus->top_weight = sealed_digit(modulus->top_weight);
    modulus->reciprocal = sealed_reciprocal(modulus->reciprocal);
    FOR_EACH_DIGIT(row) {
      const uint i = TILE - 1 - row;
      Digit y = b[i];
      const Column leaving = sum[TILE - 1];
      UNROLL_TILE
      for (uint j = TILE - 1; j > 0; --j) sum[j] = sum[j - 1];
      sum[0] = pass_column_up(team, leaving, &y, source);
      FOR_EACH_DIGIT(j) {
        if (!is_square || j >= i) sum[j] = plus_product(sum[j], a[j], is_square && j > i ? twice(y) : y);
      }
      reduce_row(team, modulus, leaving, sum);
    }
  }
  settle(team, sum, modulus->top_weight, a);
}

FUNCTION void multiply(Team* team, Modulus* modulus, Digit* a, const Digit* b, uint tiles) {
  multiply_rows(team, modulus, a, b, tiles, false);
}

FUNCTION void square(Team* team, Modulus* modulus, Digit* a) { multiply_rows(team, modulus, a, a, team->lanes, true); }

// x becomes u x + v y, for u and v below 2^27.
FUNCTION void combine(Team* team, const Modulus* modulus, int u, Digit* x, int v, const Digit* y) {
  Column sum[MOST_TILE];
  FOR_EACH_DIGIT(j) sum[j] = plus_product(plus_product(zero_column(), x[j], digit_of(u)), y[j], digit_of(v));
  reduce_row(team, modulus, zero_column(), sum);
  settle(team, sum, modulus->top_weight, x);
}

// A product with 2^shift, the scale, turns a residue modulo m into 2^shift times the residue modulo n. This tells how
// many tiles the group's scales take.
FUNCTION uint scale_tiles(Team* team, const Modulus* modulus) {
  return MOST_LANES > 1 ? group_maximum(team, team->has_item ? modulus->shift / TILE_BITS : 0) + 1 : 1;
}

// Writes such a product as the item's result, from 0 to n - 1.
FUNCTION void store_residue(Team* team, const ModularPlan* plan, const Modulus* modulus, const Digit* scaled,
                            GLOBAL uint* results) {
  slong digits[MOST_TILE];
  FOR_EACH_DIGIT(j) digits[j] = value_of(scaled[j]);
  const slong negative = resolve(team, digits) ? -1 : 0;
  FOR_EACH_DIGIT(j) digits[j] -= value_of(modulus->minus[j]) & negative;
  resolve(team, digits);
  store_result(team, plan, digits, (int)modulus->shift, results);
}
