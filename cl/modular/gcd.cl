#pragma once

// Greatest common divisors and inverses, by Bernstein and Yang's division steps, on integer digits.
//
// f is odd. A step makes g even, with f's help, and halves it, which keeps the odd part of their gcd. In the end g is
// zero. The lowest digits alone decide a round of DIGIT_BITS steps, which one matrix then applies to the whole numbers.

#include "cl/integer/division_steps.cl"
#include "cl/modular/odd_inverse.cl"
#include "cl/modular/product.cl"

// The paper's bound is 2.89 steps for a bit.
FUNCTION uint most_rounds(const Team* team) { return 3 * team->lanes * TILE + 2; }

// (u x + v y + w z) / B, which is whole.
FUNCTION void mix_row(Team* team, int u, const Digit* x, int v, const Digit* y, int w, const Digit* z, Digit* mixed) {
  Column sum[MOST_TILE];
  FOR_EACH_DIGIT(j) {
    sum[j] = plus_product(plus_product(zero_column(), x[j], u), y[j], v);
    if (z) sum[j] = plus_product(sum[j], z[j], w);
  }
  const Digit over = settle(team, sum, 0, mixed);
  const Digit from_above = digit_of_lane(team, mixed[0], lane_above(team));
  UNROLL_TILE
  for (uint j = 1; j < TILE; ++j) mixed[j - 1] = mixed[j];
  mixed[TILE - 1] = is_top_lane(team) ? over : from_above;
}

// f and g, or their cofactors.
typedef struct {
  Digit f[MOST_TILE];
  Digit g[MOST_TILE];
} Pair;

// Applies the transition, and adds the multiples of z, if there is one.
FUNCTION void mix_pair(Team* team, Transition t, Pair* pair, int f_multiple, int g_multiple, const Digit* z) {
  Digit f[MOST_TILE];
  mix_row(team, t.ff, pair->f, t.fg, pair->g, f_multiple, z, f);
  mix_row(team, t.gf, pair->f, t.gg, pair->g, g_multiple, z, pair->g);
  copy_number(team, f, pair->f);
}

FUNCTION void lowest_digits(Team* team, const Pair* pair, uint* words) {
  words[0] = (uint)pair->f[0];
  words[1] = (uint)pair->g[0];
  pass_words(team, words, 2, 0, 2, 0);
}

FUNCTION Transition take_round(Team* team, int* delta, Pair* pair) {
  uint lowest[most_passed_words];
  lowest_digits(team, pair, lowest);
  const Transition t = division_steps(delta, lowest[0], lowest[1], DIGIT_BITS);
  mix_pair(team, t, pair, 0, 0, 0);
  return t;
}

// Rounds after an item's last change neither f nor its cofactors.
FUNCTION bool group_goes_on(Team* team, const Pair* pair) {
  return group_union(team, is_zero_tile(team, pair->g) ? 0 : 1) != 0;
}

// For zero, more than any number has.
FUNCTION uint factors_of_two(Operand number) {
  const uint count = end_of_run(number, 0, 0);
  return count < 32 * number.width ? count : 1u << 30;
}

KERNEL void gcd_items(ulong first_group, const ModularPlan plan, GLOBAL const uint* a, ulong a_offset,
                      GLOBAL const uint* b, ulong b_offset, GLOBAL uint* results, ulong results_offset) {
  LOCAL_ARRAY uint room[TEAM_ROOM_WORDS];
  Team whole = team_of(&plan, (uint)group_index(), plan.count, room);
  Team* const team = &whole;
  const Operand x = own_operand(team, a + a_offset, plan.a);
  const Operand y = own_operand(team, b + b_offset, plan.b);
  const bool x_leads = factors_of_two(x) <= factors_of_two(y);
  const int twos = (int)min(factors_of_two(x_leads ? x : y), 32 * plan.result_width);
  Pair pair;
  load_number(team, x_leads ? x : y, -twos, 1, pair.f);
  load_number(team, x_leads ? y : x, -twos, 1, pair.g);
  int delta = 1;
  NO_UNROLL
  for (uint round = 0; round < most_rounds(team) && group_goes_on(team, &pair); ++round)
    take_round(team, &delta, &pair);

  slong digits[MOST_TILE];
  FOR_EACH_DIGIT(j) digits[j] = pair.f[j];
  const int sign = resolve(team, digits) ? -1 : 1;
  FOR_EACH_DIGIT(j) digits[j] = sign * pair.f[j];
  resolve(team, digits);
  store_result(team, &plan, digits, -twos, results + results_offset);
}

// 1 or -1 if f is that, and else 0.
FUNCTION int unit_of(Team* team, Digit* f) {
  const int lowest = digit_of_lane(team, f[0], 0);
  if (team->lane == 0) f[0] = 0;
  return in_all_lanes(team, is_zero_tile(team, f) && (lowest == 1 || lowest == -1)) ? lowest : 0;
}

// Of a and n, one is odd, or there is no inverse. f starts as that, and g as the other. Each stays the sum of both
// times its two cofactors. To make those divide by B, one gets a multiple of the odd number, and the other loses as
// many of the other number. `found` has a place for each item, or else `marks` is 0.
KERNEL void invert_items(ulong first_group, const ModularPlan plan, uint marks, GLOBAL const uint* a, ulong a_offset,
                         GLOBAL const uint* moduli, ulong moduli_offset, GLOBAL uint* verdict, ulong verdict_offset,
                         GLOBAL uint* results, ulong results_offset, GLOBAL uchar* found, ulong found_offset) {
  LOCAL_ARRAY uint room[TEAM_ROOM_WORDS];
  Team whole = team_of(&plan, (uint)group_index(), plan.count, room);
  Team* const team = &whole;
  const bool marks_item = marks != 0 && team->has_item && team->lane == 0;
  const Operand n = own_modulus(team, &plan, moduli + moduli_offset, verdict + verdict_offset);
  const Operand x = own_operand(team, a + a_offset, plan.a);
  const bool n_is_odd = limb_at(n, 0) % 2 != 0;
  const uint odd_limb = limb_at(n_is_odd ? n : x, 0);
  Pair start;
  load_number(team, n_is_odd ? n : x, 0, (int)(odd_limb % 2), start.f);
  load_number(team, n_is_odd ? x : n, 0, (int)(odd_limb % 2), start.g);
  Pair pair;
  Pair of_odd;
  Pair of_other;
  copy_number(team, start.f, pair.f);
  copy_number(team, start.g, pair.g);
  set_small(team, of_odd.f, 1);
  set_small(team, of_odd.g, 0);
  set_small(team, of_other.f, 0);
  set_small(team, of_other.g, 1);

  const uint inverse = inverse_of_odd(odd_limb);
  int delta = 1;
  NO_UNROLL
  for (uint round = 0; round < most_rounds(team) && group_goes_on(team, &pair); ++round) {
    const Transition t = take_round(team, &delta, &pair);
    uint lowest[most_passed_words];
    lowest_digits(team, &of_other, lowest);
    const int f_multiple = lowest_digit(((uint)t.ff * lowest[0] + (uint)t.fg * lowest[1]) * inverse);
    const int g_multiple = lowest_digit(((uint)t.gf * lowest[0] + (uint)t.gg * lowest[1]) * inverse);
    mix_pair(team, t, &of_other, -f_multiple, -g_multiple, start.f);
    mix_pair(team, t, &of_odd, f_multiple, g_multiple, start.g);
  }

  const int unit = unit_of(team, pair.f);
  if (marks_item) found[found_offset + team->item] = unit != 0 && team->has_item ? 1 : 0;
  FOR_EACH_DIGIT(j) pair.f[j] = unit * (n_is_odd ? of_other.f[j] : of_odd.f[j]);
  Modulus modulus;
  load_modulus(team, n, &modulus);
  set_power_of_two(team, pair.g, modulus.shift);
  multiply(team, &modulus, pair.f, pair.g, scale_tiles(team, &modulus));
  store_residue(team, &plan, &modulus, pair.f, results + results_offset);
}
