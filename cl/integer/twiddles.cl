#pragma once

// The transform's roots of unity.
//
// A level splits each block, a polynomial modulo x^2m - w^2, into its residues modulo x^m - w and x^m + w. With the
// roots of unity in bit-reversed order, block j of every level has w = twiddles[j] and becomes blocks 2j and 2j + 1.
// So one table serves all levels and lengths, and no point ever moves.

#include "cl/integer/product_plan.cl"
#include "cl/prelude/kernel.cl"

// A table's twiddle j is the product of a root of order 2^(b + 2) for each bit b of j. `root` has order 2^25, and is
// in Montgomery's form.
KERNEL void ntt_make_twiddles(ulong first_group, uint p, uint root, GLOBAL uint* table, ulong table_offset) {
  const uint index = (uint)item_index();
  uint twiddle = 1;
  for (uint bit = 1u << (MOST_TRANSFORM_LEVELS - 1); bit != 0;
       bit >>= 1, root = reduce_product((ulong)root * root, p)) {
    if ((index & bit) != 0) twiddle = reduce_product((ulong)twiddle * root, p);
  }
  const Factor factor = make_factor(twiddle, p);
  table[table_offset + 2 * index] = factor.value;
  table[table_offset + 2 * index + 1] = factor.quotient;
}

FUNCTION GLOBAL const uint* twiddles_for(GLOBAL const uint* tables, Transform transform, uint prime, bool inverse) {
  return tables + 2 * (2 * prime + (inverse ? 1 : 0)) * transform.twiddle_count;
}

FUNCTION Factor load_twiddle(GLOBAL const uint* twiddles, uint index) {
  const uint2 words = ((GLOBAL const uint2*)twiddles)[index];
  const Factor twiddle = {words.x, words.y};
  return twiddle;
}

// A group's copy of the twiddles for eight levels from one block down. Place i splits into places 2i and 2i + 1, and
// the block itself is place 1.
typedef union {
  uint2 places[TILE_ROWS];
  uint4 pairs[TILE_ROWS / 2];
} TwiddleHeap;

FUNCTION void fill_heap(LOCAL TwiddleHeap* heap, GLOBAL const uint* twiddles, uint block, uint place) {
  const uint level = 31 - leading_zeros(place | 1);
  heap->places[place] = ((GLOBAL const uint2*)twiddles)[(block << level) + (place & ((1u << level) - 1))];
}

// Four levels from place `root` down, as a heap of their own.
FUNCTION void read_heap(LOCAL const TwiddleHeap* heap, uint root, Factor* w) {
  const uint2 words = heap->places[root];
  const Factor first_twiddle = {words.x, words.y};
  w[1] = first_twiddle;
  UNROLL
  for (uint place = 2; place < 16; place += 2) {
    const uint first = place < 4 ? 2 : place < 8 ? 4 : 8;
    const uint4 pair = (heap->pairs + root * first / 2)[(place - first) / 2];
    const Factor even = {pair.x, pair.y};
    const Factor odd = {pair.z, pair.w};
    w[place] = even;
    w[place + 1] = odd;
  }
}
