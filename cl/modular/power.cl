#pragma once

// Exponentiation by fixed windows, as numbered steps that a launch may take any run of.

#include "cl/modular/product.cl"
#include "cl/modular/slots.cl"

// `secrecy` is 0 or 1. With 1, this reads the whole table. The compiler does not know that it is 1, so it cannot turn
// the mask into a branch.
FUNCTION void look_up_power(const Team* team, Slots slots, uint window, uint digit, uint secrecy, Digit* x) {
  if (secrecy == 0) {
    load_slot(team, slots, first_table_slot + digit, x);
    return;
  }
  slong chosen[MOST_TILE];
  FOR_EACH_DIGIT(j) chosen[j] = 0;
  NO_UNROLL
  for (uint entry = 0; entry < 1u << window; ++entry) {
    const slong mask = (int)((entry ^ digit) - secrecy) >> 31;
    load_slot(team, slots, first_table_slot + entry, x);
    FOR_EACH_DIGIT(j) chosen[j] |= value_of(x[j]) & mask;
  }
  FOR_EACH_DIGIT(j) x[j] = digit_of(chosen[j]);
}

// The longest exponent of a group sets the steps for all its items, which so keep together. Tasks past its last step
// end at once. The results must not replace the exponents.
KERNEL void modular_power(ulong first_group, const ModularPlan plan, const Tasks tasks, uint secrecy,
                          GLOBAL const uint* bases, ulong bases_offset, GLOBAL const uint* exponents,
                          ulong exponents_offset, GLOBAL const uint* moduli, ulong moduli_offset, GLOBAL uint* memory,
                          ulong memory_offset, GLOBAL uint* verdict, ulong verdict_offset, GLOBAL uint* results,
                          ulong results_offset) {
  LOCAL_ARRAY uint room[TEAM_ROOM_WORDS];
  const uint task = tasks.first + (uint)group_index();
  Team team = team_of(&plan, task % tasks.groups, plan.count, room);
  const Operand exponent = own_operand(&team, exponents + exponents_offset, plan.b);
  const uint exponent_bits = group_maximum(&team, secrecy != 0 ? 32 * plan.b.width : bit_length(exponent));
  const uint window = window_bits(exponent_bits, secrecy != 0);
  // With windows of one bit, those that are zero in all items need no product.
  const uint used_windows = group_union(&team, window == 1 ? limb_at(exponent, 0) : ~0u);
  const uint last_step = power_step_count(exponent_bits, window) - 1;
  const uint first_step = task / tasks.groups * tasks.steps;
  if (first_step > last_step) return;

  Modulus modulus;
  load_modulus(&team, own_modulus(&team, &plan, moduli + moduli_offset, verdict + verdict_offset), &modulus);
  const uint tiles_of_scale = scale_tiles(&team, &modulus);
  const Slots slots = slots_of(&team, &plan, memory + memory_offset);
  Digit x[MOST_TILE];
  if (first_step == 0) {
    set_small(&team, x, 1);
    store_slot(&team, slots, first_table_slot, x);
    load_number(&team, own_operand(&team, bases + bases_offset, plan.a), 0, 1, x);
    store_slot(&team, slots, first_table_slot + 1, x);
  } else {
    load_slot(&team, slots, power_slot, x);
  }

  // Behind the table's steps, `place` is the window that is reached, and `squares` are done for the next.
  const uint window_steps = max(first_step, table_steps(window)) - table_steps(window);
  uint place = lower_windows(exponent_bits, window) - window_steps / (window + 1);
  uint squares = window_steps % (window + 1);
  uint next_digit = bits_at(exponent, (place - 1) * window, window);
  const uint end_step = min(first_step + tasks.steps, last_step + 1);
  NO_UNROLL
  for (uint step = first_step; step < end_step; ++step) {
    const bool is_in_table = step < table_steps(window);
    if (step == table_steps(window))
      look_up_power(&team, slots, window, bits_at(exponent, place * window, window), secrecy, x);
    if (!is_in_table && step < last_step && squares < window) {
      if (++squares == window && secrecy == 0) prefetch_slot(&team, slots, first_table_slot + next_digit);
      square(&team, &modulus, x);
      continue;
    }
    Digit y[MOST_TILE];
    if (step == last_step) {
      set_power_of_two(&team, y, modulus.shift);
    } else {
      const uint digit = is_in_table ? 1 : next_digit;
      squares = 0;
      place -= is_in_table ? 0 : 1;
      next_digit = bits_at(exponent, (place - 1) * window, window);
      if ((used_windows >> place % 32 & 1) == 0) continue;
      look_up_power(&team, slots, window, digit, is_in_table ? 0 : secrecy, y);
    }
    multiply(&team, &modulus, x, y, step == last_step ? tiles_of_scale : team.lanes);
    if (is_in_table) store_slot(&team, slots, first_table_slot + 2 + step, x);
  }
  if (end_step > last_step) {
    store_residue(&team, &plan, &modulus, x, results + results_offset);
  } else {
    store_slot(&team, slots, power_slot, x);
  }
}
