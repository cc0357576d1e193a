#pragma once

// Turns a column into a GCM batch: the values' sizes, whose running sums are the new offsets, and then their records.

#include "cl/aes/column_plan.cl"
#include "cl/hash/read_job.cl"
#include "cl/prelude/kernel.cl"

KERNEL void column_sizes(ulong first_group, const ColumnPlan plan, const HashLayout layout, GLOBAL const uint* offsets,
                         ulong offsets_offset, GLOBAL const uchar* validity, ulong validity_offset, GLOBAL ulong* sizes,
                         ulong sizes_offset) {
  const ulong index = item_index();
  if (index >= layout.count) return;
  validity += validity_offset;
  const HashJob value = read_job(&layout, offsets + offsets_offset, validity, 0, index);
  const bool has_output = value.index != NO_MESSAGE && !is_null(&layout, validity, index);
  sizes[sizes_offset + index] = has_output ? column_output_size(plan.seals != 0, value.bits / 8) : 0;
}

FUNCTION void write_offset(ColumnPlan plan, GLOBAL uint* offsets, ulong index, ulong offset) {
  offset = min(offset, plan.room);
  if (plan.offset_words > 0) offsets[index * plan.offset_words] = (uint)offset;
  if (plan.offset_words > 1) offsets[2 * index + 1] = (uint)(offset >> 32);
}

// Takes `count` values from `first` on. One that the batch is to do gets a record, an IV if it is sealed, and the
// status gcm_elsewhere. Any other gets its last status, and a record with no IV, which the batch passes over.
// `some_long` is set by a value whose text and associated data have `long_size` bytes or more.
KERNEL void column_describe(ulong first_group, const ColumnPlan plan, ulong first, ulong count, const HashLayout layout,
                            GLOBAL const uint* offsets, ulong offsets_offset, GLOBAL const uchar* validity,
                            ulong validity_offset, const HashLayout aad_layout, GLOBAL const uint* aad_offsets,
                            ulong aad_offsets_offset, GLOBAL const uchar* aad_validity, ulong aad_validity_offset,
                            GLOBAL const ulong* starts, ulong starts_offset, GLOBAL ulong* records,
                            ulong records_offset, GLOBAL uchar* out, ulong out_offset, GLOBAL uint* new_offsets,
                            ulong new_offsets_offset, GLOBAL uchar* statuses, ulong statuses_offset, ulong long_size,
                            GLOBAL uint* some_long, ulong some_long_offset) {
  if (item_index() >= count) return;
  const ulong index = first + item_index();
  const ulong start = starts[starts_offset + index];
  const ulong end = starts[starts_offset + index + 1];
  if (index == 0) write_offset(plan, new_offsets + new_offsets_offset, 0, 0);
  write_offset(plan, new_offsets + new_offsets_offset, index + 1, end);

  validity += validity_offset;
  const HashJob value = read_job(&layout, offsets + offsets_offset, validity, 0, index);
  HashJob aad = {0, 8 * plan.shared_size, index};
  if (plan.each_has_aad != 0)
    aad = read_job(&aad_layout, aad_offsets + aad_offsets_offset, aad_validity + aad_validity_offset, 0, index);
  uint status = gcm_elsewhere;
  if (plan.seals == 0 && value.bits / 8 < gcm_value_framing) status = gcm_wrong_tag;
  if (end > plan.room) status = gcm_bad_message;
  if (is_null(&layout, validity, index)) status = gcm_done;
  if (value.index == NO_MESSAGE || aad.index == NO_MESSAGE) status = gcm_bad_message;
  statuses[statuses_offset + index] = (uchar)status;

  const GcmRecord r = column_record(plan.seals != 0, value.start, value.bits / 8, start);
  if (status == gcm_elsewhere && r.size + aad.bits / 8 >= long_size) some_long[some_long_offset] = 1;
  const ulong fields[8] = {r.in,      r.out,        r.size, r.iv, status == gcm_elsewhere ? r.iv_size : 0,
                           aad.start, aad.bits / 8, r.tag};
  GLOBAL uchar* record = (GLOBAL uchar*)(records + records_offset + 8 * item_index());
  UNROLL
  for (uint i = 0; i < 8; i += 2) {
    const Quad pair = {{(uint)fields[i], (uint)(fields[i] >> 32), (uint)fields[i + 1], (uint)(fields[i + 1] >> 32)}};
    store_aligned_quad(record + 8 * i, pair);
  }
  if (plan.seals != 0 && status == gcm_elsewhere)
    store_head(out + out_offset + start, gcm_usual_iv_size, gcm_counted_iv(plan.first_iv, index));
}

// Takes the batch's `outcomes` for the values that were left to it.
KERNEL void column_judge(ulong first_group, ulong first, ulong count, GLOBAL const uchar* outcomes,
                         ulong outcomes_offset, GLOBAL uchar* statuses, ulong statuses_offset, GLOBAL uint* verdict,
                         ulong verdict_offset) {
  if (item_index() >= count) return;
  const ulong index = first + item_index();
  GLOBAL uchar* status = statuses + statuses_offset + index;
  if (*status == gcm_elsewhere) *status = outcomes[outcomes_offset + item_index()];
  if (*status != gcm_done) report_bad_item(verdict + verdict_offset, (uint)index);
}
