#pragma once

// The leaves of the binary splitting of Chudnovsky's series. Term k is a(k) times the product of p(j) / q(j) up to k:
//
//   p(k) = (6k - 5)(2k - 1)(6k - 1)     q(k) = k^3 * 640320^3 / 24     a(k) = 13591409 + 545140134 k
//
// Signs alternate, and terms shrink. So a leaf of an odd term and the next is positive, and the tree needs no signs.

#include "cl/integer/short.cl"
#include "cl/prelude/kernel.cl"

#define LEAF_LIMBS 12  // Enough for k up to 2^29, where 6k still fits a word.

FUNCTION void scale_by_p(uint* x, uint k) {
  scale_short(x, LEAF_LIMBS, 6 * k - 5, 0);
  scale_short(x, LEAF_LIMBS, 2 * k - 1, 0);
  scale_short(x, LEAF_LIMBS, 6 * k - 1, 0);
}

FUNCTION void scale_by_q(uint* x, uint k) {
  for (uint i = 0; i < 3; ++i) scale_short(x, LEAF_LIMBS, k, 0);
  scale_short(x, LEAF_LIMBS, 640320u * 6670u, 0);
  scale_short(x, LEAF_LIMBS, 640320u * 4u, 0);
}

// Leaf i has terms k = first_term + 2i and k + 1: P = p(k) p(k+1), Q = q(k) q(k+1), and
// T = p(k) (a(k) q(k+1) - a(k+1) p(k+1)).
KERNEL void chudnovsky_leaves(ulong first_group, uint first_term, uint leaf_count, uint p_limbs, GLOBAL uint* p,
                              ulong p_offset, uint q_limbs, GLOBAL uint* q, ulong q_offset, uint t_limbs,
                              GLOBAL uint* t, ulong t_offset) {
  const uint leaf = (uint)item_index();
  if (leaf >= leaf_count) return;
  const uint k = first_term + 2 * leaf;

  uint p_product[LEAF_LIMBS] = {1};
  uint q_product[LEAF_LIMBS] = {1};
  for (uint i = 0; i < 2; ++i) {
    scale_by_p(p_product, k + i);
    scale_by_q(q_product, k + i);
  }
  store_short(p + p_offset + leaf * p_limbs, p_limbs, p_product, LEAF_LIMBS);
  store_short(q + q_offset + leaf * q_limbs, q_limbs, q_product, LEAF_LIMBS);

  uint sum[LEAF_LIMBS] = {k};
  uint second[LEAF_LIMBS] = {k + 1};
  scale_short(sum, LEAF_LIMBS, 545140134, 13591409);
  scale_short(second, LEAF_LIMBS, 545140134, 13591409);
  scale_by_q(sum, k + 1);
  scale_by_p(second, k + 1);
  ulong difference = 0;
  UNROLL
  for (uint i = 0; i < LEAF_LIMBS; ++i) {
    difference = (ulong)sum[i] - second[i] - (difference >> 63);
    sum[i] = (uint)difference;
  }
  scale_by_p(sum, k);
  store_short(t + t_offset + leaf * t_limbs, t_limbs, sum, LEAF_LIMBS);
}
