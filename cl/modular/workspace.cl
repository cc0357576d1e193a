#pragma once

// An item's working numbers lie in global memory. A group's items have theirs interleaved, so that their accesses to
// one limb are neighbours.

#include "cl/modular/plan.cl"
#include "cl/prelude/kernel.cl"

typedef GLOBAL uint* Number;

#define LIMB(number, i) (number)[(size_t)(i)*GROUP_SIZE]

typedef struct {
  Number modulus;
  Number power;
  Number factor;
  Number product;
  uint limbs;
} Workspace;

FUNCTION Workspace workspace_of(GLOBAL uint* memory, uint limbs, ulong item) {
  const Number first = memory + item / GROUP_SIZE * GROUP_SIZE * workspace_limbs(limbs) + item % GROUP_SIZE;
  const Workspace work = {&LIMB(first, modulus_slot * limbs), &LIMB(first, power_slot * limbs),
                          &LIMB(first, factor_slot * limbs), &LIMB(first, product_slot * limbs), limbs};
  return work;
}

FUNCTION void load_number(GLOBAL const uint* numbers, NumberLayout layout, ulong item, Number to, uint limbs) {
  for (uint i = 0; i < limbs; ++i) LIMB(to, i) = i < layout.width ? numbers[item * layout.stride + i] : 0;
}

FUNCTION void store_number(Number from, GLOBAL uint* numbers, uint width, ulong item) {
  for (uint i = 0; i < width; ++i) numbers[item * width + i] = LIMB(from, i);
}

FUNCTION void set_number(Number to, uint limbs, uint value) {
  for (uint i = 0; i < limbs; ++i) LIMB(to, i) = i == 0 ? value : 0;
}

FUNCTION uint significant_limbs(Number number, uint limbs) {
  while (limbs > 0 && LIMB(number, limbs - 1) == 0) --limbs;
  return limbs;
}

// A table's entry lies in one piece, since each item wants another. Its limbs are a multiple of eight.
FUNCTION void store_entry(Number from, GLOBAL uint* entry, uint limbs) {
  for (uint i = 0; i < limbs; i += 4) {
    const Quad quad = {{LIMB(from, i), LIMB(from, i + 1), LIMB(from, i + 2), LIMB(from, i + 3)}};
    store_aligned_quad((GLOBAL uchar*)(entry + i), quad);
  }
}

FUNCTION void load_entry(GLOBAL const uint* entry, Number to, uint limbs) {
  NO_UNROLL
  for (uint first = 0; first < limbs; first += 8) {
    GLOBAL const uchar* bytes = (GLOBAL const uchar*)(entry + first);
    const Quad quad[2] = {load_aligned_quad(bytes), load_aligned_quad(bytes + 16)};
    UNROLL
    for (uint i = 0; i < 8; ++i) LIMB(to, first + i) = quad[i / 4].word[i % 4];
  }
}
