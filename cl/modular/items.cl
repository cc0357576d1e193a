#pragma once

// The kernels that read the caller's numbers.

#include "cl/modular/plain.cl"

// Tells whether the modulus is good.
FUNCTION bool load_modulus(const ModularPlan* plan, const Workspace* work, GLOBAL const uint* moduli, ulong item,
                           GLOBAL uint* verdict) {
  load_number(moduli, plan->modulus, item, work->modulus, work->limbs);
  if (significant_limbs(work->modulus, work->limbs) > 0) return true;
  report_bad_item(verdict, plan->first_item + (uint)item);
  return false;
}

KERNEL void mulmod_items(ulong first_group, const ModularPlan plan, GLOBAL const uint* a, ulong a_offset,
                         GLOBAL const uint* b, ulong b_offset, GLOBAL const uint* moduli, ulong moduli_offset,
                         GLOBAL uint* memory, ulong memory_offset, GLOBAL uint* verdict, ulong verdict_offset,
                         GLOBAL uint* results, ulong results_offset) {
  const ulong item = item_index();
  if (item >= plan.count) return;
  const Workspace work = workspace_of(memory + memory_offset, plan.limbs, item);
  if (!load_modulus(&plan, &work, moduli + moduli_offset, item, verdict + verdict_offset)) return;
  load_number(a + a_offset, plan.a, item, work.power, work.limbs);
  load_number(b + b_offset, plan.b, item, work.factor, work.limbs);
  multiply_power(&work, false);
  store_power(&work, results + results_offset, plan.modulus.width, item);
}

// Makes ready for step 0. The base is reduced and, for an odd modulus, multiplied by R.
KERNEL void powmod_start(ulong first_group, const ModularPlan plan, GLOBAL const uint* bases, ulong bases_offset,
                         GLOBAL const uint* exponents, ulong exponents_offset, GLOBAL const uint* moduli,
                         ulong moduli_offset, GLOBAL uint* memory, ulong memory_offset, GLOBAL uint* verdict,
                         ulong verdict_offset, GLOBAL uint* tables, ulong tables_offset, GLOBAL uint* longest,
                         ulong longest_offset) {
  const ulong item = item_index();
  if (item >= plan.count) return;
  const Workspace work = workspace_of(memory + memory_offset, plan.limbs, item);
  if (!load_modulus(&plan, &work, moduli + moduli_offset, item, verdict + verdict_offset)) return;
  set_number(work.product, 2 * work.limbs, 0);
  load_number(bases + bases_offset, plan.a, item, &LIMB(work.product, LIMB(work.modulus, 0) % 2 * work.limbs),
              work.limbs);
  reduce_product(&work);
  for (uint i = 0; i < work.limbs; ++i) LIMB(work.factor, i) = LIMB(work.power, i);
  store_entry(work.power, tables + tables_offset + item * plan.table_entries * work.limbs, work.limbs);

  GLOBAL const uint* const exponent = exponents + exponents_offset + item * plan.b.stride;
  uint top = plan.b.width - 1;
  while (top > 0 && exponent[top] == 0) --top;
  atomic_max_uint(longest + longest_offset, 32 * top + 32 - leading_zeros(exponent[top]));
}
