#pragma once

// Exponentiation by fixed windows, as numbered steps that a launch may take any run of. MODULAR_PRODUCT defines:
// - takes_modulus, which tells whether an item is its own;
// - multiply_power, which multiplies the power by the factor or by itself;
// - set_power_to_one, and store_power, which gets the power after its product with a factor of 1.

#include MODULAR_PRODUCT

FUNCTION uint exponent_digit(GLOBAL const uint* exponent, uint width, uint bit, uint bits) {
  const uint high = bit / 32 + 1 < width ? exponent[bit / 32 + 1] : 0;
  return funnel_right(high, exponent[bit / 32], bit) & ((1u << bits) - 1);
}

// At step 0 the power, the factor and the table's first entry hold the base. `longest` has the bits of the longest
// exponent, which sets the steps for all, so that a group's items keep together.
//
// A task is a run of `run` steps for one group of items. Tasks count through all `groups` and then on to the next run.
KERNEL void powmod_steps(ulong first_group, const ModularPlan plan, uint first_task, uint groups, uint run,
                         GLOBAL const uint* longest, ulong longest_offset, GLOBAL const uint* exponents,
                         ulong exponents_offset, GLOBAL uint* memory, ulong memory_offset, GLOBAL uint* tables,
                         ulong tables_offset, GLOBAL uint* results, ulong results_offset) {
  const uint task = first_task + (uint)group_index();
  const uint first_step = task / groups * run;
  const uint end_step = first_step + run;
  const ulong item = (ulong)(task % groups) * GROUP_SIZE + local_index();
  const uint exponent_bits = longest[longest_offset];
  const uint last_step = step_count(exponent_bits) - 1;
  if (item >= plan.count || first_step > last_step) return;
  const Workspace work = workspace_of(memory + memory_offset, plan.limbs, item);
  if (!takes_modulus(&work)) return;
  GLOBAL const uint* const exponent = exponents + exponents_offset + item * plan.b.stride;
  GLOBAL uint* const table = tables + tables_offset + item * plan.table_entries * plan.limbs;
  const uint bits = window_bits(exponent_bits);
  const uint table_steps = table_entries(exponent_bits) - 1;
  const uint top_window = window_count(exponent_bits) - 1;

  // Within the windows: how many are done, and how many squares of the next.
  uint window = first_step < table_steps ? 0 : (first_step - table_steps) / (bits + 1);
  uint squares = first_step < table_steps ? 0 : first_step - table_steps - window * (bits + 1);
  NO_UNROLL
  for (uint step = first_step; step < min(end_step, last_step + 1); ++step) {
    bool is_square = false;
    bool multiplies = true;
    if (step == last_step) {
      set_number(work.factor, work.limbs, 1);
    } else if (step >= table_steps && squares < bits) {
      is_square = true;
      multiplies = window > 0;
      ++squares;
    } else if (step >= table_steps) {
      const uint digit = exponent_digit(exponent, plan.b.width, (top_window - window) * bits, bits);
      if (digit != 0) load_entry(table + (digit - 1) * work.limbs, window == 0 ? work.power : work.factor, work.limbs);
      if (digit == 0 && window == 0) set_power_to_one(&work);
      multiplies = digit != 0 && window > 0;
      squares = 0;
      ++window;
    }
    if (multiplies) multiply_power(&work, is_square);
    if (step < table_steps) store_entry(work.power, table + (step + 1) * work.limbs, work.limbs);
  }
  if (end_step > last_step) store_power(&work, results + results_offset, plan.modulus.width, item);
}
