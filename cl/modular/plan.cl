#pragma once

// What the host and the kernels of modular arithmetic agree on. An item is one problem, and takes one work-item.

#include "cl/prelude/prelude.cl"

// Item i's number starts at limb i * stride, which is 0 for one that all share.
typedef struct {
  uint width;
  uint stride;
} NumberLayout;

typedef struct {
  NumberLayout a;
  NumberLayout b;  // The exponents, or the second factors.
  NumberLayout modulus;
  uint count;
  uint first_item;  // Those of earlier launches.
  uint limbs;       // The padded width, N. R is 2^(32 N).
  uint table_entries;
} ModularPlan;

// An item's working numbers, in multiples of N limbs. The product has 2 N + 1.
enum { modulus_slot, power_slot, factor_slot, product_slot };

FUNCTION uint workspace_limbs(uint limbs) { return (product_slot + 2) * limbs + 1; }

// The window for exponents of this many bits. With one bit, a sparse exponent such as 65537 needs no table.
FUNCTION uint window_bits(uint exponent_bits) {
  return exponent_bits <= 24 ? 1 : exponent_bits <= 96 ? 3 : exponent_bits <= 384 ? 4 : exponent_bits <= 1536 ? 5 : 6;
}

FUNCTION uint table_entries(uint exponent_bits) { return (1u << window_bits(exponent_bits)) - 1; }

FUNCTION uint window_count(uint exponent_bits) {
  return exponent_bits == 0 ? 1 : (exponent_bits - 1) / window_bits(exponent_bits) + 1;
}

// A step is one product at most: for each power in the table but the first, then for each window its squares and its
// factor, and then one to end.
FUNCTION uint step_count(uint exponent_bits) {
  return table_entries(exponent_bits) + window_count(exponent_bits) * (window_bits(exponent_bits) + 1);
}
