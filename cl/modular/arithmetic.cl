#pragma once

// The program of sums, products and powers.

#include "cl/modular/power.cl"

KERNEL void modular_arithmetic(ulong first_group, const ModularPlan plan, uint operation, GLOBAL const uint* a,
                               ulong a_offset, GLOBAL const uint* b, ulong b_offset, GLOBAL const uint* moduli,
                               ulong moduli_offset, GLOBAL uint* verdict, ulong verdict_offset, GLOBAL uint* results,
                               ulong results_offset) {
  LOCAL_ARRAY uint room[TEAM_ROOM_WORDS];
  Team team = team_of(&plan, (uint)group_index(), plan.count, room);
  Modulus modulus;
  load_modulus(&team, own_modulus(&team, &plan, moduli + moduli_offset, verdict + verdict_offset), &modulus);
  const uint tiles_of_scale = scale_tiles(&team, &modulus);
  Digit x[MOST_TILE];
  Digit y[MOST_TILE];
  load_number(&team, own_operand(&team, a + a_offset, plan.a), 0, 1, x);
  load_number(&team, own_operand(&team, b + b_offset, plan.b), 0, 1, y);
  if (operation != modular_product) combine(&team, &modulus, 1, x, operation == modular_sum ? 1 : -1, y);

  // As a loop, the product's long text stands here once.
  NO_UNROLL
  for (uint left = operation == modular_product ? 2 : 1; left > 0; --left) {
    if (left == 1) set_power_of_two(&team, y, modulus.shift);
    multiply(&team, &modulus, x, y, left == 1 ? tiles_of_scale : team.lanes);
  }
  store_residue(&team, &plan, &modulus, x, results + results_offset);
}
