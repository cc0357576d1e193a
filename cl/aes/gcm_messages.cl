#pragma once

// GCM's steps that are done once for each message, by one item each.

#include "cl/aes/gcm_batch.cl"
#include "cl/aes/ghash.cl"
#include "cl/aes/runs.cl"

#define GCM_CRYPT_ROW (GCM_TEAM * AES_BATCH)

// A stream's piece may start within a block.
FUNCTION ulong gcm_blocks(GcmPlan plan, ulong size) { return size == 0 ? 0 : (plan.position % 16 + size + 15) / 16; }

// Judges each message, and counts its rows in each pass. A run of messages that share an IV or associated data has
// the first one hash it, so that the work stays within the size of the batch.
KERNEL void gcm_count_rows(ulong first_group, const GcmPlan plan, GLOBAL const ulong* records, ulong records_offset,
                           GLOBAL ulong* rows, ulong rows_offset, GLOBAL uchar* statuses, ulong statuses_offset) {
  const ulong message = item_index();
  if (message >= plan.count) return;
  records += records_offset;
  const GcmRecord record = *gcm_record(records, message);
  const GcmRecord before = *gcm_record(records, message > 0 ? message - 1 : 0);
  const bool is_here = !gcm_is_short(plan, record);
  const uint status = is_here ? gcm_judge(plan, records, message, record) : gcm_elsewhere;
  statuses[statuses_offset + message] = (uchar)status;
  const ulong sizes[gcm_passes] = {record.iv_size == gcm_usual_iv_size ? 0 : record.iv_size, record.aad_size,
                                   record.size, record.size};
  UNROLL
  for (uint pass = 0; pass < gcm_passes; ++pass) {
    const uint row = pass == gcm_crypt_text ? GCM_CRYPT_ROW : GCM_TEAM;
    const bool inherits = message > 0 && gcm_shares(plan, pass, record, before) && !gcm_is_short(plan, before);
    const bool has_work =
        pass >= gcm_hash_text ? status == gcm_done : is_here && gcm_is_valid(plan, record) && !inherits;
    rows[rows_offset + pass * plan.count + message] = has_work ? (gcm_blocks(plan, sizes[pass]) + row - 1) / row : 0;
  }
}

// A word's places lie side by side, so that a team's atomics on it are one access.
FUNCTION GLOBAL uint* gcm_places(GcmPlan plan, GLOBAL uint* sums, uint pass, ulong message, uint word) {
  return sums + (4 * (pass * plan.count + message) + word) * plan.spread;
}

FUNCTION Quad gcm_sum(GcmPlan plan, GLOBAL uint* sums, uint pass, ulong message) {
  Quad sum = {{0, 0, 0, 0}};
  UNROLL
  for (uint word = 0; word < 4; ++word) {
    GLOBAL const uint* places = gcm_places(plan, sums, pass, message, word);
    for (uint i = 0; i < plan.spread; ++i) sum.word[word] ^= places[i];
  }
  return sum;
}

// The message whose sum this one shares: the last one up to it that has rows in the pass.
FUNCTION ulong gcm_sharer(GcmPlan plan, GLOBAL const ulong* starts, uint pass, ulong message) {
  starts += pass * plan.count;
  ulong low = starts[message] < starts[message + 1] ? message : 0;
  for (ulong high = message; high - low > 1;) {
    const ulong middle = (low + high) / 2;
    if (starts[middle] < starts[message + 1]) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

FUNCTION Quad gcm_close_hash(GLOBAL const uchar* powers, Quad sum, ulong first_size, ulong second_size) {
  const Quad lengths = ghash_lengths(first_size, second_size);
  return reverse_each_word(xor_quads(sum, ghash_multiply(lengths, ghash_power(powers, 1))));
}

// Stores each message's first counter block, J0.
KERNEL void gcm_start(ulong first_group, const GcmPlan plan, GLOBAL const uchar* powers, ulong powers_offset,
                      GLOBAL const ulong* records, ulong records_offset, GLOBAL const ulong* starts,
                      ulong starts_offset, GLOBAL const uchar* statuses, ulong statuses_offset, GLOBAL const uchar* ivs,
                      ulong ivs_offset, GLOBAL uint* sums, ulong sums_offset, GLOBAL uchar* counters,
                      ulong counters_offset) {
  const ulong message = item_index();
  if (message >= plan.count || statuses[statuses_offset + message] != gcm_done) return;
  GLOBAL const GcmRecord* record = gcm_record(records + records_offset, message);
  Quad counter;
  if (record->iv_size == gcm_usual_iv_size) {
    counter = gcm_first_counter(load_head(ivs + ivs_offset + record->iv, gcm_usual_iv_size));
  } else {
    const ulong sharer = gcm_sharer(plan, starts + starts_offset, gcm_hash_iv, message);
    counter = gcm_close_hash(powers + powers_offset, gcm_sum(plan, sums + sums_offset, gcm_hash_iv, sharer), 0,
                             record->iv_size);
  }
  store_aligned_quad(counters + counters_offset + 16 * message, counter);
}

// Makes room in a stream's sum for the blocks of its next piece.
KERNEL void gcm_advance(ulong first_group, const GcmPlan plan, ulong blocks, GLOBAL const uchar* powers,
                        ulong powers_offset, GLOBAL uint* sums, ulong sums_offset) {
  if (item_index() > 0) return;
  const Quad sum =
      ghash_times_power(powers + powers_offset, gcm_sum(plan, sums + sums_offset, gcm_hash_text, 0), blocks);
  UNROLL
  for (uint word = 0; word < 4; ++word) {
    GLOBAL uint* places = gcm_places(plan, sums + sums_offset, gcm_hash_text, 0, word);
    for (uint i = 0; i < plan.spread; ++i) places[i] = i == 0 ? sum.word[word] : 0;
  }
}

// Writes each tag, or compares all its bytes at once with the given one. `masks` are the encrypted first counters.
KERNEL void gcm_finish(ulong first_group, const GcmPlan plan, GLOBAL const uchar* powers, ulong powers_offset,
                       GLOBAL const ulong* records, ulong records_offset, GLOBAL const ulong* starts,
                       ulong starts_offset, GLOBAL uint* sums, ulong sums_offset, GLOBAL const uchar* masks,
                       ulong masks_offset, GLOBAL const uchar* given_tags, ulong given_tags_offset, GLOBAL uchar* tags,
                       ulong tags_offset, GLOBAL uchar* statuses, ulong statuses_offset, GLOBAL uint* verdict,
                       ulong verdict_offset) {
  const ulong message = item_index();
  if (message >= plan.count) return;
  GLOBAL uchar* status = statuses + statuses_offset + message;
  if (*status == gcm_done) {
    GLOBAL const GcmRecord* record = gcm_record(records + records_offset, message);
    const ulong size = plan.position + record->size;
    Quad sum = gcm_sum(plan, sums + sums_offset, gcm_hash_text, message);
    if (record->aad_size > 0) {
      const ulong sharer = gcm_sharer(plan, starts + starts_offset, gcm_hash_aad, message);
      const Quad aad_sum = gcm_sum(plan, sums + sums_offset, gcm_hash_aad, sharer);
      sum = xor_quads(sum, ghash_times_power(powers + powers_offset, aad_sum, (size + 15) / 16));
    }
    const Quad hash = gcm_close_hash(powers + powers_offset, sum, record->aad_size, size);
    const Quad tag = xor_quads(hash, load_aligned_quad(masks + masks_offset + 16 * message));
    if (plan.encrypts == 0) {
      *status = (uchar)gcm_judge_tag(
          plan, xor_quads(tag, load_window(given_tags + given_tags_offset + record->tag, plan.tag_size, 0)));
    } else {
      store_window(tags + tags_offset + record->tag, plan.tag_size, 0, tag);
    }
  }
  gcm_report(plan, verdict + verdict_offset, message, *status);
}
