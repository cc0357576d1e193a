#pragma once

// The two strong tests of Baillie-PSW, each over a list of candidates.
//
// Both raise something to n - 1 or n + 1, which is an odd d times 2^s, one bit in each step. They look at the power
// from d on, before each of the last s squares.

#include "cl/modular/product.cl"
#include "cl/modular/sieve.cl"
#include "cl/modular/slots.cl"

typedef struct {
  Team team;
  uint item;  // In the batch. The team's own is its place in the list.
  Operand n;
  // This task takes the exponent's bits from `high` down to above `low`.
  uint high;
  uint low;
  bool starts;
} Candidate;

// Step 0 would take the bit just above the numbers' width, but a group starts at the one above its longest number.
FUNCTION Candidate candidate_of(const ModularPlan* plan, Tasks tasks, uint task, GLOBAL const uint* list,
                                GLOBAL const uint* numbers, LOCAL uint* room) {
  Candidate own;
  own.team = team_of(plan, task % tasks.groups, list[0], room);
  own.item = own.team.has_item ? list[1 + own.team.item] : 0;
  own.n = operand_of(numbers, plan->modulus, own.item, own.team.has_item);
  const uint longest = group_maximum(&own.team, bit_length(own.n));
  const uint high = 32 * plan->modulus.width - task / tasks.groups * tasks.steps;
  own.high = min(high, longest);
  own.low = high - min(high, tasks.steps);
  own.starts = high >= longest;
  return own;
}

FUNCTION bool is_zero(Team* team, const Digit* x) { return in_all_lanes(team, is_zero_tile(team, x)); }

// Whether x is `value` modulo n.
FUNCTION bool is_congruent(Team* team, Modulus* modulus, uint tiles_of_scale, const Digit* x, int value) {
  Digit difference[MOST_TILE];
  Digit scale[MOST_TILE];
  set_small(team, difference, -value);
  combine(team, modulus, 1, difference, 1, x);
  set_power_of_two(team, scale, modulus->shift);
  multiply(team, modulus, difference, scale, tiles_of_scale);
  return is_zero(team, difference);
}

// Miller and Rabin's test: 2^d is 1, or one of the powers is -1. At most one of these holds, so none is listed twice.
KERNEL void test_base_two(ulong first_group, const ModularPlan plan, const Tasks tasks, GLOBAL const uint* numbers,
                          ulong numbers_offset, GLOBAL const uint* list, ulong list_offset, GLOBAL uint* memory,
                          ulong memory_offset, GLOBAL uint* passed, ulong passed_offset) {
  LOCAL_ARRAY uint room[TEAM_ROOM_WORDS];
  Candidate own =
      candidate_of(&plan, tasks, tasks.first + (uint)group_index(), list + list_offset, numbers + numbers_offset, room);
  if (own.high <= own.low) return;
  Team* const team = &own.team;
  Modulus modulus;
  load_modulus(team, own.n, &modulus);
  const uint tiles_of_scale = scale_tiles(team, &modulus);
  const uint s = end_of_run(own.n, 1, 0);
  const uint greatest_s = group_maximum(team, s);
  const Slots slots = slots_of(team, &plan, memory + memory_offset);
  Digit x[MOST_TILE];
  set_small(team, x, 1);
  if (!own.starts) load_slot(team, slots, power_slot, x);
  FOR_EACH_DIGIT(j) x[j] = sealed_digit(x[j]);  // Or the compiler for CDNA keeps x in scratch memory.

  NO_UNROLL
  for (uint place = own.high; place > own.low; --place) {
    square(team, &modulus, x);
    combine(team, &modulus, 1 + (int)bits_at(own.n, place, 1), x, 0, x);
    NO_UNROLL
    for (int value = -1; value <= 1 && place <= greatest_s; value += 2) {
      const bool holds = is_congruent(team, &modulus, tiles_of_scale, x, value);
      if (holds && (value < 0 ? place <= s : place == s) && team->lane == 0)
        list_candidate(passed + passed_offset, own.item);
    }
  }
  store_slot(team, slots, power_slot, x);
}

// Lucas's test, with P = 1. The k-th power of 1 + sqrt(D) is a + b sqrt(D), where a and b are V(k) and U(k) times a
// power of two. So it passes if b is zero at d, or a at any look. A factor changes neither, and with the scale as one,
// both are zero modulo n only if they are modulo m.
//
// With p = (a + b) (a + D b) and r = a b, the square is p - (1 + D) r + 2 r sqrt(D).
KERNEL void test_lucas(ulong first_group, const ModularPlan plan, const Tasks tasks, GLOBAL const uint* numbers,
                       ulong numbers_offset, GLOBAL const uint* list, ulong list_offset, GLOBAL uint* memory,
                       ulong memory_offset, GLOBAL uchar* results, ulong results_offset) {
  LOCAL_ARRAY uint room[TEAM_ROOM_WORDS];
  Candidate own =
      candidate_of(&plan, tasks, tasks.first + (uint)group_index(), list + list_offset, numbers + numbers_offset, room);
  if (own.high <= own.low) return;
  Team* const team = &own.team;
  const int d = selfridge_discriminant(own.n);
  Modulus modulus;
  load_modulus(team, own.n, &modulus);
  const uint s = end_of_run(own.n, 0, 1);
  const Slots slots = slots_of(team, &plan, memory + memory_offset);
  Digit x[MOST_TILE];
  Digit y[MOST_TILE];
  if (own.starts) {
    set_power_of_two(team, x, modulus.shift);
    store_slot(team, slots, rational_slot, x);
    set_small(team, x, 0);
    store_slot(team, slots, root_slot, x);
  }

  bool passes = false;
  NO_UNROLL
  for (uint place = own.high; place > own.low; --place) {
    NO_UNROLL
    for (int is_p = 1; is_p >= 0; --is_p) {
      Digit a[MOST_TILE];
      load_slot(team, slots, rational_slot, a);
      load_slot(team, slots, root_slot, y);
      copy_number(team, a, x);
      combine(team, &modulus, 1, x, is_p, y);
      combine(team, &modulus, is_p != 0 ? d : 1, y, is_p, a);
      multiply(team, &modulus, x, y, team->lanes);
      store_slot(team, slots, is_p != 0 ? p_slot : r_slot, x);
    }
    // For a set bit, the square is multiplied by 1 + sqrt(D) in the same sums.
    const int bit = place > s ? (int)bits_at(own.n, place, 1) : place == s ? 1 : 0;
    NO_UNROLL
    for (int is_a = 1; is_a >= 0; --is_a) {
      load_slot(team, slots, p_slot, x);
      load_slot(team, slots, r_slot, y);
      combine(team, &modulus, is_a | bit, x, is_a != 0 ? 2 * d * bit - 1 - d : 2 - (1 + d) * bit, y);
      store_slot(team, slots, is_a != 0 ? rational_slot : root_slot, x);
      if (is_zero(team, x) && (is_a != 0 ? place <= s : place == s)) passes = true;
    }
  }
  if (passes && d != 0 && team->lane == 0) results[results_offset + own.item] = 1;
}
