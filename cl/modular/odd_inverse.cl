#pragma once

#include "cl/prelude/prelude.cl"

// Modulo 2^32. Newton's method doubles the right bits, and the first guess has five.
FUNCTION uint inverse_of_odd(uint x) {
  uint inverse = 3 * x ^ 2;
  UNROLL
  for (uint i = 0; i < 3; ++i) inverse *= 2 - x * inverse;
  return inverse;
}
