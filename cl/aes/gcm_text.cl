#pragma once

// GCM's passes over the bytes of a batch, but for its short messages. The rows of all messages stand in one line, and
// each team takes an equal share of it, so any mix of lengths keeps the device evenly busy. starts[m] is the first row
// of message m.

#include "cl/aes/ecb.cl"
#include "cl/aes/gcm_messages.cl"
#include "cl/aes/keystream.cl"
#include GHASH_STEP

typedef struct {
  GLOBAL const ulong* starts;
  ulong count;
  ulong row, end;
  // The piece in hand: its message, and its rows within that.
  ulong message, first_row, end_row;
} Share;

FUNCTION Share share_of(GLOBAL const ulong* starts, ulong count, ulong team, ulong teams) {
  const ulong rows = (starts[count] - starts[0] + teams - 1) / teams;
  const ulong row = starts[0] + team * rows;
  const Share share = {starts, count, row, min(row + rows, starts[count]), 0, 0, 0};
  return share;
}

FUNCTION bool take_piece(Share* share) {
  if (share->row >= share->end) return false;
  ulong low = share->message;
  ulong high = share->count;
  if (low + 2 < high && share->starts[low + 2] > share->row) high = low + 2;  // Most often it is the next message.
  while (high - low > 1) {
    const ulong middle = (low + high) / 2;
    if (share->starts[middle] <= share->row) {
      low = middle;
    } else {
      high = middle;
    }
  }
  const ulong start = share->starts[low];
  share->message = low;
  share->first_row = share->row - start;
  share->row = min(share->starts[low + 1], share->end);
  share->end_row = share->row - start;
  return true;
}

// Adds each block's term of GHASH to its message's sum of this pass. `field` is the GcmRecord's word that has the
// bytes' offset. Rows are aligned to the end of their bytes, since zeros in front do not change a polynomial.
KERNEL void gcm_hash(ulong first_group, const GcmPlan plan, uint pass, uint field, ulong teams,
                     GLOBAL const uchar* powers, ulong powers_offset, GLOBAL const ulong* records, ulong records_offset,
                     GLOBAL const ulong* starts, ulong starts_offset, GLOBAL const uchar* bytes, ulong bytes_offset,
                     GLOBAL uint* sums, ulong sums_offset) {
  LOCAL_ARRAY uint memory[GHASH_LOCAL_WORDS];
  powers += powers_offset;
  starts += starts_offset + pass * plan.count;
  // Most batches have no IV to hash, and many no associated data.
  const Share first_share = share_of(starts, plan.count, group_index() * (GROUP_SIZE / GCM_TEAM), teams);
  if (first_share.row >= first_share.end) return;
  ghash_fill(memory, ghash_power(powers, GCM_TEAM));
  group_barrier();

  const ulong team = item_index() / GCM_TEAM;
  const uint lane = local_index() % GCM_TEAM;
  for (Share share = share_of(starts, plan.count, team, teams); take_piece(&share);) {
    GLOBAL const GcmRecord* record = gcm_record(records + records_offset, share.message);
    // Not through a cast of `record`, on which Rusticl drops the index.
    GLOBAL const uchar* string =
        bytes + bytes_offset + records[records_offset + sizeof(GcmRecord) / 8 * share.message + field];
    const ulong size = pass == gcm_hash_iv ? record->iv_size : pass == gcm_hash_aad ? record->aad_size : record->size;
    const ulong blocks = gcm_blocks(plan, size);
    const ulong rows = (blocks + GCM_TEAM - 1) / GCM_TEAM;
    ulong at = 16 * (blocks - (rows - share.first_row) * GCM_TEAM + lane) - plan.position % 16;
    Quad sum = reverse_each_word(load_window(string, size, at));
    NO_UNROLL
    for (ulong row = share.first_row + 1; row < share.end_row; ++row) {
      at += 16 * GCM_TEAM;
      const Quad block = load_window(string, size, at);
      sum = xor_quads(ghash_step(memory, sum), reverse_each_word(block));
    }
    sum = ghash_times_power(powers, sum, (rows - share.end_row + 1) * GCM_TEAM - lane + 1);  // The lengths follow.
    UNROLL
    for (uint i = 0; i < 4; ++i) {
      atomic_xor_uint(gcm_places(plan, sums + sums_offset, pass, share.message, i) + lane % plan.spread, sum.word[i]);
    }
  }
}

// A message whose tag was wrong gets zeros.
KERNEL void gcm_crypt(ulong first_group, const GcmPlan plan, ulong teams, GLOBAL const uint* schedule,
                      ulong schedule_offset, GLOBAL const ulong* records, ulong records_offset,
                      GLOBAL const ulong* starts, ulong starts_offset, GLOBAL const uchar* counters,
                      ulong counters_offset, GLOBAL const uchar* statuses, ulong statuses_offset,
                      GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out, ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  starts += starts_offset + gcm_crypt_text * plan.count;
  for (Share share = share_of(starts, plan.count, item_index() / GCM_TEAM, teams); take_piece(&share);) {
    GLOBAL const GcmRecord* record = gcm_record(records + records_offset, share.message);
    const CounterText text = {in + in_offset + record->in,
                              out + out_offset + record->out,
                              record->size,
                              (uint)plan.position % 16,
                              1,
                              statuses[statuses_offset + share.message] == gcm_done ? ~0u : 0};
    const Quad first = reverse_each_word(load_aligned_quad(counters + counters_offset + 16 * share.message));
    const AesCounter start = {(ulong)first.word[0] << 32 | first.word[1],
                              (ulong)first.word[2] << 32 | (first.word[3] + 1 + (uint)(plan.position / 16))};
    aes_counter_mode(&core, &text, start, true, share.first_row * GCM_CRYPT_ROW + local_index() % GCM_TEAM,
                     min(share.end_row * GCM_CRYPT_ROW, gcm_blocks(plan, text.size)), GCM_TEAM);
  }
}
