#pragma once

// Takes the results of any chain out of its slots. A digest is a slot's first `digest_bytes`, in whole quads.

#include "cl/hash/read_job.cl"
#include "cl/hash/slot.cl"
#include "cl/prelude/kernel.cl"

// For `count` messages of a batch, from `first` on. A bad one gets no digest.
KERNEL void chain_digests(ulong first_group, const HashLayout layout, uint digest_bytes, uint first, uint count,
                          GLOBAL const uint* offsets, ulong offsets_offset, GLOBAL const ulong* bit_lengths,
                          ulong bit_lengths_offset, GLOBAL const uchar* validity, ulong validity_offset,
                          GLOBAL const uchar* slots, ulong slots_offset, GLOBAL uchar* digests, ulong digests_offset,
                          GLOBAL uint* verdict, ulong verdict_offset) {
  const ulong slot = item_index();
  if (slot >= count) return;
  const ulong index = first + slot;
  const ulong bits = layout.has_bit_lengths != 0 ? bit_lengths[bit_lengths_offset + index] : 0;
  if (read_job(&layout, offsets + offsets_offset, validity + validity_offset, bits, index).index == NO_MESSAGE) {
    report_bad_item(verdict + verdict_offset, (uint)index);
    return;
  }
  for (uint at = 0; at < digest_bytes; at += 16) {
    store_quad(digests + digests_offset + index * digest_bytes + at,
               load_aligned_quad(slots + slots_offset + slot * slot_bytes + at));
  }
}

// Tests `count` slots of a search, and notes the candidates, as search_candidates does for other hashes.
KERNEL void chain_candidates(ulong first_group, uint tests_last_word, uint count, uint before, uint least, uint limit,
                             uint capacity, GLOBAL const uint* slots, ulong slots_offset, GLOBAL uint* found,
                             ulong found_offset) {
  const ulong slot = item_index();
  if (slot >= count) return;
  GLOBAL const uint* digest = slots + slots_offset + slot * (slot_bytes / 4);
  if ((tests_last_word != 0 ? digest[7] : reverse_bytes(digest[0])) - least > limit) return;
  const uint place = atomic_add_uint(found + found_offset, 1u);
  if (place < capacity) found[found_offset + 1 + place] = before + (uint)slot;
}
