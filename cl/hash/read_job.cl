#pragma once

#include "cl/hash/locate.cl"

FUNCTION ulong read_offset(GLOBAL const uint* offsets, uint words, ulong index) {
  if (words == 0) return 0;
  return words == 1 ? offsets[index] : (ulong)offsets[2 * index + 1] << 32 | offsets[2 * index];
}

// `bits` counts only with bit lengths.
FUNCTION HashJob read_job(const HashLayout* layout, GLOBAL const uint* offsets, GLOBAL const uchar* validity,
                          ulong bits, ulong index) {
  return hash_job_for(layout, index, read_offset(offsets, layout->offset_words, index),
                      read_offset(offsets, layout->offset_words, index + 1), bits, is_null(layout, validity, index));
}
