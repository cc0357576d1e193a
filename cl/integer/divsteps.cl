#pragma once

// Many rounds of division steps, in one group.
//
// Numbers here have signed digits that may pass their 29 bits a little, so that no carry runs further than two digits.

#include "cl/integer/division_steps.cl"
#include "cl/integer/divstep_digits.cl"
#include "cl/integer/limbs.cl"

// The matrix of all rounds so far, and beside it f above g.
typedef struct {
  int digit[2][3][most_divstep_digits];
} Columns;

// Digits `begin` to `end` - 1 of `t` times the columns. A sum of two products is cut in three, for its own digit and
// the next two. So no digit passes 2^30, and those below the lowest one bit are exactly zero.
FUNCTION void apply_round(Transition t, LOCAL const Columns* before, uint begin, uint end, LOCAL Columns* after) {
  int for_this[2][3] = {{0, 0, 0}, {0, 0, 0}};
  int for_next[2][3] = {{0, 0, 0}, {0, 0, 0}};
  NO_UNROLL
  for (uint i = max(begin, 2u) - 2; i < end; ++i) {
    slong sums[2][3];
    UNROLL
    for (uint column = 0; column < 3; ++column) {
      const slong upper = before->digit[0][column][i];
      const slong lower = before->digit[1][column][i];
      sums[0][column] = t.ff * upper + t.fg * lower;
      sums[1][column] = t.gf * upper + t.gg * lower;
    }
    UNROLL
    for (uint entry = 0; entry < 6; ++entry) {
      const uint row = entry / 3;
      const uint column = entry % 3;
      const slong sum = sums[row][column];
      if (i >= begin) after->digit[row][column][i] = for_this[row][column] + (int)(sum & divstep_digit_mask);
      for_this[row][column] = for_next[row][column] + (int)(sum >> divstep_digit_bits & divstep_digit_mask);
      for_next[row][column] = (int)(sum >> 2 * divstep_digit_bits);
    }
  }
}

FUNCTION int load_digit(GLOBAL const uint* limbs, uint count, uint is_negative, uint index) {
  const uint bit = index * divstep_digit_bits;
  const uint word = funnel_right(load_limb(limbs, count, bit / 32 + 1), load_limb(limbs, count, bit / 32), bit % 32);
  return (is_negative != 0 ? -1 : 1) * (int)(word & divstep_digit_mask);
}

// One group runs `digits` - 1 rounds. `out` gets their matrix, row by row, modulo 2^(29 digits), and
// then delta.
//
// f and g are never divided, so each round finds their low bits one digit higher, and treats them as a third column.
KERNEL void run_divsteps(ulong first_group, uint delta, uint digits, uint f_is_negative, uint f_count,
                         GLOBAL const uint* f, ulong f_offset, uint g_is_negative, uint g_count, GLOBAL const uint* g,
                         ulong g_offset, GLOBAL uint* out, ulong out_offset) {
  LOCAL_ARRAY Columns columns[2];  // Before and after a round, by turns.
  (void)first_group;
  const uint run = (digits + GROUP_SIZE - 1) / GROUP_SIZE;
  const uint begin = local_index() * run;
  const uint end = min(begin + run, digits);
  for (uint i = begin; i < end; ++i) {
    columns[0].digit[0][0][i] = columns[0].digit[1][1][i] = i == 0 ? 1 : 0;
    columns[0].digit[0][1][i] = columns[0].digit[1][0][i] = 0;
    columns[0].digit[0][2][i] = load_digit(f + f_offset, f_count, f_is_negative, i);
    columns[0].digit[1][2][i] = load_digit(g + g_offset, g_count, g_is_negative, i);
  }
  group_barrier();

  int next_delta = (int)delta;
  NO_UNROLL
  for (uint done = 0; done + 1 < digits; ++done) {
    const uint now = done % 2;
    const Transition t = division_steps(&next_delta, (uint)columns[now].digit[0][2][done],
                                        (uint)columns[now].digit[1][2][done], divstep_digit_bits);
    apply_round(t, &columns[now], begin, end, &columns[1 - now]);
    group_barrier();
  }

  out += out_offset;
  for (uint entry = 0; entry < 4; ++entry) {
    for (uint i = begin; i < end; ++i)
      out[entry * digits + i] = (uint)columns[(digits - 1) % 2].digit[entry / 2][entry % 2][i];
  }
  if (local_index() == 0) out[4 * digits] = (uint)next_delta;
}
