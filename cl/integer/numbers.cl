#pragma once

#include "cl/prelude/prelude.cl"

// A batch of numbers in one view of `size` limbs. Number i starts at limb i * stride, and has `limbs` limbs, or as many
// as the view still holds. With a stride of zero, one number stands for the whole batch.
typedef struct {
  uint limbs;
  uint stride;
  uint size;
} Numbers;

FUNCTION uint limbs_of(Numbers numbers, uint item) {
  const uint first = item * numbers.stride;
  return first < numbers.size ? min(numbers.limbs, numbers.size - first) : 0;
}
