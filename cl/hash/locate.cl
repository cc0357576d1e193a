#pragma once

#include "cl/hash/jobs.cl"

// Judges one message of a batch. `end` is the next message's offset, and `bits` counts only with bit lengths.
// A bad message becomes an empty job for no digest.
FUNCTION HashJob hash_job_for(const HashLayout* layout, ulong index, ulong start, ulong end, ulong bits) {
  HashJob job = {index * layout->stride, 8 * layout->longest, index};
  bool good = true;
  if (layout->offset_words != 0) {
    good = layout->base <= start && start <= end && end <= layout->last_offset && end - start <= layout->longest;
    job.start = start - layout->base;
    job.bits = 8 * (end - start);
  }
  if (layout->has_bit_lengths != 0) {
    good = good && bits <= job.bits;
    job.bits = bits;
  }
  if (!good) {
    job.start = job.bits = 0;
    job.index = NO_MESSAGE;
  }
  return job;
}
