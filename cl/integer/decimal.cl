#pragma once

// The leaves of the trees that convert to and from decimal. An item has one leaf, and takes nine digits at a time.

#include "cl/integer/limbs.cl"
#include "cl/integer/short.cl"

FUNCTION uint power_of_ten(uint exponent) {
  uint power = 1;
  for (uint i = 0; i < exponent; ++i) power *= 10;
  return power;
}

// Each of `fractions`, read as a number below one, gives its first `digits` decimals. Where what remains of it is
// nearly one, the decimals may be one too low, and the leaf's `doubt` is set.
KERNEL void decimal_print_leaves(ulong first_group, uint leaf_count, uint limbs, GLOBAL const uint* fractions,
                                 ulong fractions_offset, uint digits, GLOBAL uchar* text, ulong text_offset,
                                 GLOBAL uchar* doubt, ulong doubt_offset) {
  const uint leaf = (uint)item_index();
  if (leaf >= leaf_count) return;
  uint x[SHORT_LIMBS];
  UNROLL
  for (uint i = 0; i < SHORT_LIMBS; ++i)
    x[i] = load_limb(fractions + fractions_offset + leaf * limbs, limbs, i + limbs - SHORT_LIMBS);
  text += text_offset + (ulong)leaf * digits;
  NO_UNROLL
  for (uint done = 0; done < digits; done += 9) {
    const uint count = min(digits - done, 9u);
    uint decimals = scale_short(x, SHORT_LIMBS, power_of_ten(count), 0);
    for (uint i = count; i > 0; --i, decimals /= 10) text[done + i - 1] = (uchar)('0' + decimals % 10);
  }
  doubt[doubt_offset + leaf] = x[SHORT_LIMBS - 1] == ~0u ? 1 : 0;
}

// Leaf 0 is the last `digits` digits of the text, leaf 1 those before them, and so on. The last leaf may be shorter.
KERNEL void decimal_parse_leaves(ulong first_group, uint length, GLOBAL const uchar* text, ulong text_offset,
                                 uint digits, uint limbs, GLOBAL uint* leaves, ulong leaves_offset) {
  const uint leaf = (uint)item_index();
  if (leaf * digits >= length) return;
  const uint end = length - leaf * digits;
  uint x[SHORT_LIMBS] = {0};
  NO_UNROLL
  for (uint at = end - min(end, digits); at < end; at += 9) {
    const uint count = min(end - at, 9u);
    uint decimals = 0;
    for (uint i = 0; i < count; ++i) decimals = 10 * decimals + (text[text_offset + at + i] - '0');
    scale_short(x, SHORT_LIMBS, power_of_ten(count), decimals);
  }
  store_short(leaves + leaves_offset + leaf * limbs, limbs, x, SHORT_LIMBS);
}
