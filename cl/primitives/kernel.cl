#pragma once

#include "cl/prelude/kernel.cl"
#include "cl/primitives/core.cl"

// Each item also fetches its neighbours' first operand: in teams of EXCHANGE_WIDTH, and in teams of four at most.
KERNEL void check_primitives(ulong first_group, uint one, GLOBAL const uint* operands, ulong operands_offset,
                             GLOBAL uint* results, ulong results_offset, GLOBAL uint* exchanged,
                             ulong exchanged_offset) {
  LOCAL_ARRAY uint table[primitive_table_words];
  LOCAL_ARRAY uint room[EXCHANGE_WORDS];
  fill_primitive_table(table);
  uint x[primitive_operands];
  UNROLL
  for (uint i = 0; i < primitive_operands; ++i)
    x[i] = operands[operands_offset + primitive_operands * item_index() + i];
  uint y[primitive_results];
  run_primitives(x, table, one, y);
  UNROLL
  for (uint i = 0; i < primitive_results; ++i) results[results_offset + primitive_results * item_index() + i] = y[i];

  const uint narrow = EXCHANGE_WIDTH < 4 ? EXCHANGE_WIDTH : 4;
  exchanged += exchanged_offset + 2 * item_index();
  exchanged[0] = exchange_lanes(room, x[0], x[1] % EXCHANGE_WIDTH, EXCHANGE_WIDTH);
  exchanged[1] = exchange_lanes(room, x[0], x[1] % narrow, narrow);
}
