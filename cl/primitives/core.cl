#pragma once

// Runs each primitive of the prelude. The host does the same with the portable text, and compares.

#include "cl/prelude/gate.cl"
#include "cl/prelude/multiplier.cl"

enum { primitive_operands = 8, primitive_results = 37, primitive_table_pitch = 3 };
enum { primitive_table_words = 256 * primitive_table_pitch };

FUNCTION void fill_primitive_table(LOCAL uint* table) {
  for (uint i = local_index(); i < primitive_table_words; i += GROUP_SIZE) table[i] = (i + 1) * 0x9e3779b9u;
  group_barrier();
}

FUNCTION void run_primitives(const uint* x, LOCAL const uint* table, uint one, uint* y) {
  y[0] = xor_three(x[0], x[1], x[2]);
  y[1] = xor_and(x[0], x[1], x[2]);
  y[2] = reverse_bytes(x[0]);
  y[3] = sealed(add_on_idle_pipe(x[0], addend_for_idle_pipe(x[1], one), one)) + sealed(x[2]) * x[2] + sealed(one);
  UNROLL
  for (uint i = 0; i < 4; ++i) y[4 + i] = look_up_byte(table + 1, primitive_table_pitch, x[0], i);
  UNROLL
  for (uint i = 0; i < 3; ++i) {
    y[8 + 2 * i] = x[0];
    y[9 + 2 * i] = x[1];
    exchange_bits(&y[8 + 2 * i], &y[9 + 2 * i], 4u << i);
  }

  Triple sum = {x[0], x[1], x[2]};
  add_product(&sum, x[3], x[4]);
  y[14] = sum.low;
  y[15] = sum.middle;
  y[16] = sum.high;
  const ulong column = (ulong)add_signed_product((slong)join_words(x[5], x[6]) >> 2, (int)x[3], (int)x[7]);
  y[17] = low_word(column);
  y[18] = high_word(column);

  const Word64 wide = join_words(x[0], x[1]);
  const Word64 results[3] = {rotate_right_64(wide, 14), rotate_right_64(wide, 41), rotate_left_64(wide, 32) + wide};
  UNROLL
  for (uint i = 0; i < 3; ++i) {
    y[19 + 2 * i] = high_word(results[i]);
    y[20 + 2 * i] = low_word(results[i]);
  }

  y[25] = xor_or(x[0], x[1], x[2]);
  y[26] = xor_and_not(x[0], x[1], x[2]);
  y[27] = xnor_and_not(x[0], x[1], x[2]);
  y[28] = xnor_three(x[0], x[1], x[2]);
  y[29] = choose_by_gate(x[0], x[1], x[2]);
  y[30] = xor_rotated(x[0], x[1], 14, one);
  y[31] = shift_right_on_idle_pipe(x[0], 1, one);
  y[32] = swap_halves(x[0], one);
  y[33] = rotate_halves(x[0], 0, 15, one);
  y[34] = rotate_halves(x[0], 7, 8, one);
  y[35] = add_byte_products(x[2] >> 1, x[0], x[1]);
  y[36] = big_endian_word_at(x[0], x[1], x[2] % 4);
}
