#pragma once

// A team's numbers: from and to the caller's limbs, and from columns. Each Digit* is one lane's tile.

#include "cl/modular/limbs.cl"
#include "cl/modular/team.cl"

#define TILE_BITS (TILE * DIGIT_BITS)
// Limbs that hold a tile at any offset, and two that a digit's window may reach.
#define SPAN_OF(tile) ((tile)*DIGIT_BITS / 32 + 3)

FUNCTION Operand own_operand(const Team* team, GLOBAL const uint* numbers, NumberLayout layout) {
  return operand_of(numbers, layout, team->item, team->has_item);
}

// A modulus of zero is reported, and the team then has no item.
FUNCTION Operand own_modulus(Team* team, const ModularPlan* plan, GLOBAL const uint* moduli, GLOBAL uint* verdict) {
  const Operand n = own_operand(team, moduli, plan->modulus);
  if (team->has_item && bit_length(n) == 0) {
    report_bad_item(verdict, plan->first_item + team->item);
    team->has_item = false;
  }
  return n;
}

FUNCTION void set_small(const Team* team, Digit* x, int value) {
  FOR_EACH_DIGIT(j) x[j] = digit_of(j == 0 && team->lane == 0 ? value : 0);
}

FUNCTION void set_power_of_two(const Team* team, Digit* x, uint exponent) {
  const Digit digit = digit_of((slong)1 << exponent % DIGIT_BITS);
  FOR_EACH_DIGIT(j) x[j] = team->lane * TILE + j == exponent / DIGIT_BITS ? digit : digit_of(0);
}

FUNCTION void copy_number(const Team* team, const Digit* from, Digit* to) { FOR_EACH_DIGIT(j) to[j] = from[j]; }

// No digit reaches B, so zero has one form only.
FUNCTION bool is_zero_tile(const Team* team, const Digit* x) {
  slong bits = 0;
  FOR_EACH_DIGIT(j) bits |= value_of(x[j]);
  return bits == 0;
}

// The number times 2^shift, and times `sign`. A digit's top bit counts against it and for the next digit, so that no
// carry runs. The very highest is left as it is.
FUNCTION void load_number(const Team* team, Operand number, int shift, int sign, Digit* x) {
  const int start = (int)(team->lane * TILE_BITS) - shift - 1;
  uint span[SPAN_OF(MOST_TILE)];
  uint lower = limb_at(number, start >> 5);
  UNROLL_TILE
  for (uint i = 0; i < SPAN_OF(TILE); ++i) {
    const uint upper = limb_at(number, (start >> 5) + 1 + (int)i);
    span[i] = funnel_right(upper, lower, (uint)start);
    lower = upper;
  }
  FOR_EACH_DIGIT(j) {
    const uint at = j * DIGIT_BITS / 32;
    const ulong window = (ulong)funnel_right(span[at + 2], span[at + 1], j * DIGIT_BITS) << 32 |
                         funnel_right(span[at + 1], span[at], j * DIGIT_BITS);
    const ulong bits = window & (((ulong)2 << DIGIT_BITS) - 1);
    const ulong owed = j == TILE - 1 && is_top_lane(team) ? 0 : bits >> DIGIT_BITS << DIGIT_BITS;
    x[j] = digit_of(sign * (slong)((bits + 1) / 2 - owed));
  }
}

// Columns become digits. The top lane gets back what is left over its last one, and adds that to it `top_weight` times.
FUNCTION Digit settle(Team* team, Column* sum, Digit top_weight, Digit* x) {
  Column over = zero_column();
  UNROLL_TILE
  for (uint j = 1; j < TILE; ++j) move_carry(&sum[j - 1], &sum[j]);
  move_carry(&sum[TILE - 1], &over);
  sum[TILE - 1] = plus_product(sum[TILE - 1], small_column(over), top_weight);
  if (MOST_LANES > 1) {
    sum[0] = plus_column(sum[0], pass_column_up(team, over, 0, 0));
    move_carry(&sum[0], &sum[1]);
  }
  FOR_EACH_DIGIT(j) x[j] = small_column(sum[j]);
  return small_column(over);
}

// Brings each digit between 0 and B - 1, and tells whether the number was negative. It is then in two's complement.
FUNCTION bool resolve(Team* team, slong* digits) {
  const slong mask = ((slong)1 << DIGIT_BITS) - 1;
  slong carry = 0;
  slong lost = 0;
  NO_UNROLL
  for (uint round = 0; round < team->lanes; ++round) {
    FOR_EACH_DIGIT(j) {
      carry += digits[j];
      digits[j] = carry & mask;
      carry >>= DIGIT_BITS;
    }
    lost += carry;
    carry = (int)word_of_lane(team, is_top_lane(team) ? 0 : (uint)carry, lane_below(team));
  }
  return (int)word_of_lane(team, (uint)lost, team->lanes - 1) < 0;
}

// Writes resolved digits, over 2^shift, as the item's result. A limb that two lanes share is the upper one's.
FUNCTION void store_result(Team* team, const ModularPlan* plan, const slong* digits, int shift, GLOBAL uint* results) {
  const uint width = team->has_item ? plan->result_width : 0;
  GLOBAL uint* const limbs = results + (ulong)team->item * width;
  uint span[SPAN_OF(MOST_TILE)];
  UNROLL_TILE
  for (uint i = 0; i < SPAN_OF(TILE); ++i) span[i] = 0;
  FOR_EACH_DIGIT(j) {
    const uint at = j * DIGIT_BITS / 32;
    const uint high = (uint)(digits[j] >> 32);
    span[at] |= funnel_left((uint)digits[j], 0, j * DIGIT_BITS);
    span[at + 1] |= funnel_left(high, (uint)digits[j], j * DIGIT_BITS);
    span[at + 2] |= funnel_left(0, high, j * DIGIT_BITS);
  }
  const uint highest = funnel_right(span[TILE_BITS / 32], span[TILE_BITS / 32 - 1], TILE_BITS);
  uint lower = word_of_lane(team, is_top_lane(team) ? 0 : highest, lane_below(team));

  const int start = (int)(team->lane * TILE_BITS) - shift;
  const int first = start >> 5;
  const int end = is_top_lane(team) ? (int)width : min((start + (int)TILE_BITS) >> 5, (int)width);
  UNROLL_TILE
  for (uint i = 0; i < SPAN_OF(TILE); ++i) {
    const int index = first + (int)i;
    if (index >= 0 && index < end) limbs[index] = funnel_left(span[i], lower, (uint)start);
    lower = span[i];
  }
  for (int index = 0; team->lane == 0 && index < min(first, end); ++index) limbs[index] = 0;
  for (int index = max(first + (int)SPAN_OF(TILE), 0); index < end; ++index) limbs[index] = 0;
}
