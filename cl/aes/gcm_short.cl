#pragma once

// All of GCM for short messages, in one launch. A team of neighbouring work-items takes a message's blocks in turn, and
// on a CPU an item has a message for each of its vector lanes. The cipher and GHASH have the same local memory, one
// after the other.

#include "cl/aes/gcm_batch.cl"
#include "cl/aes/runs.cl"
#include GHASH_STEP

#define GCM_GROUP_SUMS (GROUP_SIZE * WORD_LANES)
#define GCM_HASH_WORDS (GHASH_LOCAL_WORDS + 4 * GCM_GROUP_SUMS)
#define GCM_LOCAL_WORDS (GCM_HASH_WORDS > AES_LOCAL_WORDS ? GCM_HASH_WORDS : AES_LOCAL_WORDS)

#define FOR_EACH_MESSAGE(m) \
  NO_UNROLL                 \
  for (uint m = 0; m < WORD_LANES; ++m)

// A work-item's part of the batch. Each step reads the records again, which leaves the registers to the cipher.
typedef struct {
  GLOBAL const ulong* records;
  bool is_single;
  GcmRecord only;
  ulong first_message;
  uint team, lane;
  uint status[WORD_LANES];
  Quad tag[WORD_LANES];  // The xor of its terms so far: the hash, the mask and, to decrypt, the given tag.
} GcmShare;

// A message that is not to be done has no bytes.
FUNCTION GcmRecord gcm_own_record(const GcmShare* share, uint m) {
  const GcmRecord none = {0, 0, 0, 0, 0, 0, 0, 0};
  if (share->status[m] != gcm_done) return none;
  if (share->is_single) return share->only;
  return *gcm_record(share->records, share->first_message + m);
}

// The terms of every team-th block of the associated data, the text and the lengths. The last lane has the last block.
FUNCTION Quad gcm_lane_hash(const GcmShare* share, LOCAL const uint* memory, GLOBAL const uchar* powers,
                            GLOBAL const uchar* aad, uint aad_size, GLOBAL const uchar* text, uint size) {
  const uint text_at = (aad_size + 15) & ~15u;
  const uint lengths_at = text_at + ((size + 15) & ~15u);
  const uint row = 16 * share->team;
  // A lane that is alone needs H once more, which is one more step.
  const uint extra_steps = share->team == 1 ? 1 : 0;
  const Quad zeros = {{0, 0, 0, 0}};
  Quad sum = zeros;
  NO_UNROLL
  for (uint at = (lengths_at + 16 + 16 * share->lane) & (row - 1); at <= lengths_at + extra_steps * row; at += row) {
    Quad block = at == lengths_at ? reverse_each_word(ghash_lengths(aad_size, size)) : zeros;
    if (at < lengths_at) {
      const bool is_aad = at < text_at;
      block = load_head(is_aad ? aad + at : text + (at - text_at), is_aad ? aad_size - at : size - (at - text_at));
    }
    if (at >= row) sum = ghash_step(memory, sum);  // The block is on its way meanwhile.
    sum = xor_quads(sum, reverse_each_word(block));
  }
  return reverse_each_word(ghash_times_power(powers, sum, share->team - share->lane - extra_steps));
}

// The whole group calls this, after a barrier, both before the cipher and after it. `text` is the ciphertext, if it
// `is_due`. The barriers stand outside that condition, under which PoCL gets them wrong.
FUNCTION void gcm_add_hashes(GcmPlan plan, bool is_due, GcmShare* share, LOCAL uint* memory, GLOBAL const uchar* powers,
                             GLOBAL const uchar* aad, GLOBAL const uchar* text) {
  LOCAL uint* sums = memory + GHASH_LOCAL_WORDS;
  if (is_due) {
    for (uint i = local_index(); i < 4 * GCM_GROUP_SUMS; i += GROUP_SIZE) sums[i] = 0;
    const uint digit = 1 << GHASH_DIGIT_BITS;
    ghash_fill(memory, ghash_power(powers, share->team < digit ? share->team : digit + share->team / digit));
  }
  group_barrier();

  sums += (local_index() >> plan.team_bits) * WORD_LANES;
  FOR_EACH_MESSAGE (m) {
    if (!is_due || share->status[m] != gcm_done) continue;
    const GcmRecord r = gcm_own_record(share, m);
    const Quad sum = gcm_lane_hash(share, memory, powers, aad + r.aad, (uint)r.aad_size,
                                   text + (plan.encrypts != 0 ? r.out : r.in), (uint)r.size);
    UNROLL
    for (uint i = 0; i < 4; ++i) atomic_xor_uint(sums + i * GCM_GROUP_SUMS + m, sum.word[i]);
  }
  group_barrier();

  FOR_EACH_MESSAGE (m) {
    if (!is_due) continue;
    UNROLL
    for (uint i = 0; i < 4; ++i) share->tag[m].word[i] ^= sums[i * GCM_GROUP_SUMS + m];
  }
}

// A lane's turn 0 is the tag's mask, so that each knows whether the tag is right before it writes. Its other turns have
// the text. No counter of a short message passes 2^16, so one cache serves them all.
FUNCTION uint gcm_counter_of_turn(const GcmShare* share, uint turn) {
  return turn == 0 ? 1 : 2 + (turn - 1) * share->team + share->lane;
}

FUNCTION void gcm_crypt_share(GcmPlan plan, GcmShare* share, const AesCore* core, const Quad* counters,
                              GLOBAL const uchar* in, GLOBAL uchar* out) {
  GcmRecord records[WORD_LANES];
  AesCounterCache caches[WORD_LANES];
  uint turns = 0;
  FOR_EACH_MESSAGE (m) {
    records[m] = gcm_own_record(share, m);
    caches[m] = aes_counter_cache(core, counters[m], 1);
    const uint blocks = ((uint)records[m].size + 15) / 16;
    if (share->status[m] == gcm_done)
      turns = max(turns, 1 + ((blocks + share->team - 1 - share->lane) >> plan.team_bits));
  }
  NO_UNROLL
  for (uint turn = 0; turn < turns; turn += AES_BATCH / WORD_LANES) {
    // A single block has the registers to be read while the cipher runs.
    const uint own_at = 16 * (gcm_counter_of_turn(share, turn) - 2);
    Quad early = {{0, 0, 0, 0}};
    if (AES_BATCH == 1 && own_at < (uint)records[0].size)
      early = load_head(in + records[0].in + own_at, (uint)records[0].size - own_at);
    Quad blocks[AES_BATCH];
    FOR_EACH_BLOCK (b) {
      blocks[b] =
          aes_begin_counter(core, &caches[b % WORD_LANES], gcm_counter_of_turn(share, turn + b / WORD_LANES), 1);
    }
    aes_end_counters(core, blocks);
    FOR_EACH_BLOCK (b) {
      const uint m = b % WORD_LANES;
      const uint at = 16 * (gcm_counter_of_turn(share, turn + b / WORD_LANES) - 2);
      if (b < WORD_LANES && turn == 0) {
        share->tag[m] = xor_quads(share->tag[m], blocks[b]);
        if (plan.encrypts == 0 && share->status[m] == gcm_done) share->status[m] = gcm_judge_tag(plan, share->tag[m]);
      } else if (at < (uint)records[m].size) {
        const uint left = (uint)records[m].size - at;
        Quad text = xor_quads(blocks[b], AES_BATCH == 1 ? early : load_head(in + records[m].in + at, left));
        UNROLL
        for (uint i = 0; i < 4; ++i) text.word[i] &= share->status[m] == gcm_done ? ~0u : 0;
        store_head(out + records[m].out + at, left, text);
      }
    }
  }
}

// With `is_single`, the batch is the message `only`, which is good and short, and `only_iv` is its IV.
KERNEL void gcm_short(ulong first_group, const GcmPlan plan, uint is_single, const GcmRecord only, const Quad only_iv,
                      GLOBAL const uint* schedule, ulong schedule_offset, GLOBAL const uchar* powers,
                      ulong powers_offset, GLOBAL const ulong* records, ulong records_offset, GLOBAL const uchar* ivs,
                      ulong ivs_offset, GLOBAL const uchar* aad, ulong aad_offset, GLOBAL const uchar* in,
                      ulong in_offset, GLOBAL uchar* out, ulong out_offset, GLOBAL const uchar* given_tags,
                      ulong given_tags_offset, GLOBAL uchar* tags, ulong tags_offset, GLOBAL uchar* statuses,
                      ulong statuses_offset, GLOBAL uint* verdict, ulong verdict_offset) {
  LOCAL_ARRAY uint memory[GCM_LOCAL_WORDS];
  GcmShare share;
  share.records = records + records_offset;
  share.is_single = is_single != 0;
  share.only = only;
  share.first_message = (item_index() >> plan.team_bits) * WORD_LANES;
  share.team = GROUP_SIZE == 1 ? 1 : 1u << plan.team_bits;
  share.lane = local_index() & (share.team - 1);

  const Quad zeros = {{0, 0, 0, 0}};
  Quad counters[WORD_LANES];
  FOR_EACH_MESSAGE (m) {
    const ulong message = share.first_message + m;
    share.status[m] = message < plan.count ? gcm_done : gcm_elsewhere;
    const GcmRecord r = gcm_own_record(&share, m);
    Quad iv = only_iv;
    if (!share.is_single && message < plan.count) {
      share.status[m] = gcm_is_short(plan, r) ? gcm_judge(plan, share.records, message, r) : gcm_elsewhere;
      if (share.status[m] == gcm_done) iv = load_head(ivs + ivs_offset + r.iv, gcm_usual_iv_size);
    }
    counters[m] = gcm_first_counter(iv);
    share.tag[m] = zeros;
    if (plan.encrypts == 0 && share.status[m] == gcm_done)
      share.tag[m] = load_head(given_tags + given_tags_offset + r.tag, plan.tag_size);
  }

  gcm_add_hashes(plan, plan.encrypts == 0, &share, memory, powers + powers_offset, aad + aad_offset, in + in_offset);
  group_barrier();
  AesCore core;
  aes_open(&core, memory, schedule + schedule_offset);
  gcm_crypt_share(plan, &share, &core, counters, in + in_offset, out + out_offset);
  group_barrier();
  gcm_add_hashes(plan, plan.encrypts != 0, &share, memory, powers + powers_offset, aad + aad_offset, out + out_offset);

  FOR_EACH_MESSAGE (m) {
    if (share.lane != 0 || share.status[m] == gcm_elsewhere) continue;
    if (plan.encrypts != 0 && share.status[m] == gcm_done)
      store_head(tags + tags_offset + gcm_own_record(&share, m).tag, plan.tag_size, share.tag[m]);
    statuses[statuses_offset + share.first_message + m] = (uchar)share.status[m];
    gcm_report(plan, verdict + verdict_offset, share.first_message + m, share.status[m]);
  }
}
