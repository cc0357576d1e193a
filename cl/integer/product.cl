#pragma once

// The end of a batch of products: their columns, each a sum of products of limbs, become limbs. The batch is summed as
// one long number, and limbs_apply_carries follows. No carry crosses from a result into the next, since each one fits.

#include "cl/integer/carry.cl"
#include "cl/integer/limbs.cl"
#include "cl/integer/product_plan.cl"
#include "cl/prelude/unroll.cl"

// The four columns from `place` on, a multiple of four.
FUNCTION void schoolbook_columns(GLOBAL const uint* a, uint a_limbs, GLOBAL const uint* b, uint b_limbs, uint place,
                                 Triple* columns) {
  const uint begin = place > a_limbs ? (place - a_limbs) & ~3u : 0;
  const uint end = min(b_limbs, place + 4);
  Quad upper = load_limbs(a, a_limbs, place - begin);
  NO_UNROLL
  for (uint first = begin; first < end; first += 4) {
    const Quad y = load_limbs(b, b_limbs, first);
    const Quad lower = load_limbs(a, first < place ? a_limbs : 0, first < place ? place - first - 4 : 0);
    UNROLL
    for (uint i = 0; i < 4; ++i) {
      UNROLL
      for (uint j = 0; j < 4; ++j)
        add_product(&columns[i], j <= i ? upper.word[i - j] : lower.word[4 + i - j], y.word[j]);
    }
    upper = lower;
  }
}

// Garner's step: the column is x0 + p0 (x1 + p1 x2). The factors also undo the scale that the transform leaves.
FUNCTION Triple column_of_residues(const Factor* factors, uint r0, uint r1, uint r2) {
  const uint p0 = prime_at(0);
  const uint p1 = prime_at(1);
  const uint p2 = prime_at(2);
  const uint x0 = multiply_by(r0, factors[0], p0);
  const uint x1 = add_modulo(multiply_by(r1, factors[1], p1), multiply_by(x0, factors[2], p1), p1);
  const uint x2 = add_modulo(multiply_by(r2, factors[3], p2),
                             add_modulo(multiply_by(x0, factors[4], p2), multiply_by(x1, factors[5], p2), p2), p2);
  const ulong upper = (ulong)p1 * x2 + x1;
  const ulong low = (ulong)p0 * (uint)upper + x0;
  const ulong high = (ulong)p0 * (uint)(upper >> 32) + (low >> 32);
  const Triple column = {(uint)low, (uint)high, (uint)(high >> 32)};
  return column;
}

FUNCTION void transformed_columns(const Factor* factors, GLOBAL const uint* points, ulong plane, Triple* columns) {
  const Quad r0 = load_aligned_quad((GLOBAL const uchar*)points);
  const Quad r1 = load_aligned_quad((GLOBAL const uchar*)(points + plane));
  const Quad r2 = load_aligned_quad((GLOBAL const uchar*)(points + 2 * plane));
  UNROLL
  for (uint i = 0; i < 4; ++i) columns[i] = column_of_residues(factors, r0.word[i], r1.word[i], r2.word[i]);
}

// Four columns make four limbs, and two more that spill into the next four.
typedef struct {
  Quad limbs;
  ulong spill;
} ColumnSum;

INLINE_ON_GPU ColumnSum sum_columns(const ProductPlan* plan, GLOBAL const uint* a, GLOBAL const uint* b,
                                    GLOBAL const uint* addend, GLOBAL const uint* work, uint index) {
  const uint item = index / plan->stride;
  const uint place = index % plan->stride;
  Triple columns[4] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
  if (place < plan->wrapped || place >= plan->points) {
    schoolbook_columns(a + item * plan->a.stride, limbs_of(plan->a, item), b + item * plan->b.stride,
                       limbs_of(plan->b, item), place, columns);
  } else {
    transformed_columns(plan->garner, work + item * plan->points + place, plan->plane, columns);
  }

  ColumnSum sum;
  sum.spill = 0;  // A column is below 2^93, so what passes a limb is below 2^62.
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    const ulong low =
        sum.spill + columns[i].low +
        load_limb(addend + item * plan->addend.stride, limbs_of(plan->addend, item), place + i - plan->addend_skip);
    sum.limbs.word[i] = (uint)low;
    sum.spill = (low >> 32) + ((ulong)columns[i].high << 32 | columns[i].middle);
  }
  return sum;
}

KERNEL void product_segments(ulong first_group, const ProductPlan plan, GLOBAL const uint* a, ulong a_offset,
                             GLOBAL const uint* b, ulong b_offset, GLOBAL const uint* addend, ulong addend_offset,
                             GLOBAL const uint* work, ulong work_offset, uint segment_limbs, GLOBAL uint* summaries,
                             ulong summaries_offset, uint count, GLOBAL uint* out, ulong out_offset) {
  LOCAL_ARRAY CarryScan scan;
  LOCAL_ARRAY ulong spills[GROUP_SIZE];
  a += a_offset;
  b += b_offset;
  addend += addend_offset;
  work += work_offset;
  const uint first = (uint)group_index() * segment_limbs;
  const uint limbs = min(segment_limbs, count - first);
  SegmentSum segment = start_segment(&scan, segment_limbs, 0);

  // The last item keeps its spill for the next tile's first item. That of the segment below, it works out again.
  const bool is_last = local_index() == GROUP_SIZE - 1;
  ulong kept_spill = is_last && first > 0 ? sum_columns(&plan, a, b, addend, work, first - 4).spill : 0;
  for (uint tile = 0; tile < limbs; tile += 4 * GROUP_SIZE) {
    const uint place = tile + 4 * local_index();
    ColumnSum sum = {{{0, 0, 0, 0}}, 0};
    if (place < limbs) sum = sum_columns(&plan, a, b, addend, work, first + place);
    spills[(local_index() + 1) % GROUP_SIZE] = is_last ? kept_spill : sum.spill;
    kept_spill = sum.spill;
    group_barrier();
    const ulong spill = spills[local_index()];
    const Quad from_below = {{(uint)spill, (uint)(spill >> 32), 0, 0}};
    store_limbs(out + out_offset, count, first + place, add_in_segment(&scan, &segment, place, sum.limbs, from_below));
  }
  finish_segment(&scan, segment, summaries + summaries_offset + group_index());
}
