#pragma once

#include "cl/hash/jobs.cl"

// As in Arrow, each byte's lowest bit comes first, and a null has 0.
FUNCTION bool is_null(const HashLayout* layout, GLOBAL const uchar* validity, ulong index) {
  const ulong bit = layout->first_validity_bit + index;
  return layout->has_validity != 0 && (validity[bit / 8] >> bit % 8 & 1) == 0;
}

// Judges one message of a batch. `end` is the next message's offset, and `bits` counts only with bit lengths.
// A bad message becomes an empty job for no digest. A null becomes an empty one too, and only its offsets can be bad.
FUNCTION HashJob hash_job_for(const HashLayout* layout, ulong index, ulong start, ulong end, ulong bits, bool null) {
  const HashJob bad = {0, 0, NO_MESSAGE};
  const HashJob empty = {0, 0, index};
  HashJob job = {index * layout->stride, 8 * layout->longest, index};
  if (layout->offset_words != 0) {
    if (start < layout->base || end < start || end > layout->last_offset) return bad;
    if (end - start > layout->longest && !null) return bad;
    job.start = start - layout->base;
    job.bits = 8 * (end - start);
  }
  if (null) return empty;
  if (layout->has_bit_lengths != 0) {
    if (bits > job.bits || (layout->whole_bytes_only != 0 && bits % 8 != 0)) return bad;
    job.bits = bits;
  }
  return job;
}
