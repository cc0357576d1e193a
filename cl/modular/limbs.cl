#pragma once

// The caller's numbers, as they lie in memory.

#include "cl/modular/plan.cl"

typedef struct {
  GLOBAL const uint* limbs;
  uint width;
} Operand;

// Zero, unless it `exists`.
FUNCTION Operand operand_of(GLOBAL const uint* numbers, NumberLayout layout, uint item, bool exists) {
  const Operand operand = {numbers + (ulong)(exists ? item : 0) * layout.stride, exists ? layout.width : 0};
  return operand;
}

// Zero on both sides of the number.
FUNCTION uint limb_at(Operand number, int index) { return (uint)index < number.width ? number.limbs[index] : 0; }

// Up to 31 bits from `position` on.
FUNCTION uint bits_at(Operand number, uint position, uint count) {
  const int index = (int)(position / 32);
  return funnel_right(limb_at(number, index + 1), limb_at(number, index), position) & ((1u << count) - 1);
}

FUNCTION uint bit_length(Operand number) {
  uint count = number.width;
  while (count > 0 && number.limbs[count - 1] == 0) --count;
  return count == 0 ? 0 : 32 * count - leading_zeros(number.limbs[count - 1]);
}

// The place of the lowest bit from `first` on, below 32, that is not `bit`. Without one, the width's bits.
FUNCTION uint end_of_run(Operand number, uint first, uint bit) {
  for (uint i = 0; i < number.width; ++i) {
    const uint others = (number.limbs[i] ^ (0 - bit)) & ~0u << (i == 0 ? first : 0);
    if (others != 0) return 32 * i + 31 - leading_zeros(others & (0 - others));
  }
  return 32 * number.width;
}
