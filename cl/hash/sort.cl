#pragma once

// Checks a batch's messages and sorts them by length, so that the items of a group end together. It is a counting
// sort, in which a group takes `group_messages` messages.

#include "cl/hash/read_job.cl"
#include "cl/prelude/kernel.cl"

typedef struct {
  HashLayout layout;
  GLOBAL const uint* offsets;
  GLOBAL const ulong* bit_lengths;
  GLOBAL const uchar* validity;
} Column;

FUNCTION HashJob job_in(const Column* column, ulong index) {
  return read_job(&column->layout, column->offsets, column->validity,
                  column->layout.has_bit_lengths != 0 ? column->bit_lengths[index] : 0, index);
}

// Sixteen buckets for each doubling, so the messages of one differ by a sixteenth at most. `overhead` is the padding's
// least size, less one.
FUNCTION uint bucket_of(ulong bits, uint longest_short, uint overhead, uint block_bytes) {
  if (bits > 8 * (ulong)longest_short) return 0;
  if ((uint)(bits / 8) + overhead < block_bytes) return length_buckets - 1;  // It spares most columns the division.
  uint blocks = ((uint)(bits / 8) + overhead) / block_bytes;
  uint doublings = 0;
  for (; blocks >= 32; blocks /= 2) ++doublings;
  return length_buckets - 1 - (16 * doublings + blocks);
}

FUNCTION void clear_buckets(LOCAL uint* buckets) {
  for (uint i = local_index(); i <= length_buckets; i += GROUP_SIZE) buckets[i] = 0;
}

// Adds each bucket's messages to `counts`. The word after those becomes the size of the longest short message.
KERNEL void hash_count_lengths(ulong first_group, const HashLayout layout, uint group_messages, uint longest_short,
                               uint overhead, uint block_bytes, GLOBAL const uint* offsets, ulong offsets_offset,
                               GLOBAL const ulong* bit_lengths, ulong bit_lengths_offset, GLOBAL const uchar* validity,
                               ulong validity_offset, GLOBAL uint* counts, ulong counts_offset, GLOBAL uint* verdict,
                               ulong verdict_offset) {
  LOCAL_ARRAY uint own[length_buckets + 1];
  const Column column = {layout, offsets + offsets_offset, bit_lengths + bit_lengths_offset,
                         validity + validity_offset};
  clear_buckets(own);
  group_barrier();
  const ulong first = group_index() * group_messages;
  uint longest = 0;
  for (ulong i = first + local_index(); i < min(first + group_messages, layout.count); i += GROUP_SIZE) {
    const HashJob job = job_in(&column, i);
    if (job.index == NO_MESSAGE) report_bad_item(verdict + verdict_offset, (uint)i);
    const uint bucket = bucket_of(job.bits, longest_short, overhead, block_bytes);
    atomic_add_uint(&own[bucket], 1u);
    if (bucket != 0) longest = max(longest, (uint)(job.bits / 8));
  }
  atomic_max_uint(&own[length_buckets], longest);
  group_barrier();
  for (uint i = local_index(); i < length_buckets; i += GROUP_SIZE) {
    if (own[i] != 0) atomic_add_uint(counts + counts_offset + i, own[i]);
  }
  if (local_index() == 0) atomic_max_uint(counts + counts_offset + length_buckets, own[length_buckets]);
}

// `filled` starts as zeros, and counts the places of each bucket that groups have taken.
KERNEL void hash_sort_jobs(ulong first_group, const HashLayout layout, uint group_messages, uint longest_short,
                           uint overhead, uint block_bytes, GLOBAL const uint* offsets, ulong offsets_offset,
                           GLOBAL const ulong* bit_lengths, ulong bit_lengths_offset, GLOBAL const uchar* validity,
                           ulong validity_offset, GLOBAL const uint* counts, ulong counts_offset, GLOBAL uint* filled,
                           ulong filled_offset, GLOBAL ulong* jobs, ulong jobs_offset) {
  LOCAL_ARRAY uint own[length_buckets + 1];
  const Column column = {layout, offsets + offsets_offset, bit_lengths + bit_lengths_offset,
                         validity + validity_offset};
  clear_buckets(own);
  group_barrier();
  const ulong first = group_index() * group_messages;
  const ulong end = min(first + group_messages, layout.count);
  for (ulong i = first + local_index(); i < end; i += GROUP_SIZE) {
    const HashJob job = job_in(&column, i);
    atomic_add_uint(&own[bucket_of(job.bits, longest_short, overhead, block_bytes)], 1u);
  }
  group_barrier();
  for (uint bucket = local_index(); bucket < length_buckets; bucket += GROUP_SIZE) {
    if (own[bucket] == 0) continue;
    uint place = atomic_add_uint(filled + filled_offset + bucket, own[bucket]);
    for (uint i = 0; i < bucket; ++i) place += counts[counts_offset + i];
    own[bucket] = place;
  }
  group_barrier();
  for (ulong i = first + local_index(); i < end; i += GROUP_SIZE) {
    const HashJob job = job_in(&column, i);
    const uint place = atomic_add_uint(&own[bucket_of(job.bits, longest_short, overhead, block_bytes)], 1u);
    ((GLOBAL HashJob*)(jobs + jobs_offset))[place] = job;
  }
}

// An item takes sixteen bytes of one digest, which has `quads` such parts.
KERNEL void hash_clear_nulls(ulong first_group, const HashLayout layout, ulong digest_bytes, ulong quads,
                             GLOBAL const uchar* validity, ulong validity_offset, GLOBAL uchar* digests,
                             ulong digests_offset) {
  const ulong index = item_index() / quads;
  if (index >= layout.count || !is_null(&layout, validity + validity_offset, index)) return;
  const Quad zeros = {{0, 0, 0, 0}};
  store_window(digests + digests_offset + index * digest_bytes, digest_bytes, 16 * (item_index() - index * quads),
               zeros);
}
