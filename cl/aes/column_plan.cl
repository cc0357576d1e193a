#pragma once

// What the host and the kernels of a sealed column agree on.

#include "cl/aes/layout.cl"
#include "cl/hash/jobs.cl"

typedef struct {
  AesCounter first_iv;
  ulong room;         // The output's bytes, as far as its offsets can name them.
  ulong shared_size;  // Of the associated data, unless each value has its own.
  uint each_has_aad;
  uint seals;
  uint offset_words;  // Of the output, which may have no offsets.
  uint unused;
} ColumnPlan;

// The bytes that a value of `size` turns into. One that is too short to be a sealed value has none.
FUNCTION ulong column_output_size(bool seals, ulong size) {
  return seals ? size + gcm_value_framing : max(size, (ulong)gcm_value_framing) - gcm_value_framing;
}

// A sealed value is its IV, its ciphertext and its tag. The associated data is left to the caller.
FUNCTION GcmRecord column_record(bool seals, ulong in, ulong in_size, ulong out) {
  const ulong sealed = seals ? out : in;
  const ulong size = seals ? in_size : in_size - gcm_value_framing;
  const ulong text = sealed + gcm_usual_iv_size;
  const GcmRecord record = {seals ? in : text, seals ? text : out, size, sealed, gcm_usual_iv_size, 0, 0, text + size};
  return record;
}
