#pragma once

// What the host and the AES kernels agree on.

#include "cl/prelude/prelude.cl"

// One direction of a key.
typedef struct {
  uint keys[60];
  uint rounds;
  uint unused[3];   // So that the next schedule is aligned too.
  uint table[256];  // Public, and only for the table core.
} AesSchedule;

// A counter block, as one big-endian number.
typedef struct {
  ulong high, low;
} AesCounter;

// The blocks that the bitsliced core has in each lane.
#define AES_SLICED_BLOCKS 8

// A tweak is stored for each run of this many blocks of a sector, and the others are a shift away.
#define XTS_RUN_BLOCKS 32

// A launch does `blocks` blocks of each sector, from `first_block` on.
typedef struct {
  uint sectors;
  uint sector_size;
  uint runs;
  uint first_block;
  uint blocks;
  uint last_takes_next_tweak;  // For ciphertext stealing.
} XtsPlan;

// As portakern::GcmMessage.
typedef struct {
  ulong in, out, size, iv, iv_size, aad, aad_size, tag;
} GcmRecord;

typedef struct {
  ulong count;
  ulong in_size, out_size, ivs_size, aad_size, tags_size;
  // Of their addresses. Those that may not matter are far apart.
  ulong out_minus_in, tags_minus_in, tags_minus_out, aad_minus_out;
  ulong position;  // The bytes of a stream's text that came before this piece.
  uint encrypts;
  uint continues;  // A piece of a stream, which has no IV.
  uint tag_size;
  uint spread;       // A message's hash is summed in this many places, so that atomics seldom meet.
  uint short_limit;  // A short message has fewer bytes of text and associated data.
  uint team_bits;    // Two to this many work-items share a short message.
  uint reports;      // Whether there is a verdict,
  uint first_item;   // and its number for the first message.
} GcmPlan;

// In groups that have as many, this many items take the blocks of a row side by side.
#define GCM_WIDEST_TEAM 32

// The passes over a batch. Each is cut into rows, which teams of work-items share evenly.
enum { gcm_hash_iv, gcm_hash_aad, gcm_hash_text, gcm_crypt_text, gcm_passes };

// As portakern::GcmStatus, and then for a message that another kernel is to judge.
enum { gcm_done, gcm_wrong_tag, gcm_bad_message, gcm_elsewhere };

// What the library draws, and puts around a sealed value.
enum { gcm_usual_iv_size = 12, gcm_whole_tag_size = 16, gcm_value_framing = gcm_usual_iv_size + gcm_whole_tag_size };

#define GCM_MOST_BYTES (((ulong)1 << 36) - 32)

FUNCTION bool lies_within(ulong offset, ulong size, ulong whole) { return offset <= whole && size <= whole - offset; }

// `b` starts `distance` after `a`, modulo 2^64.
FUNCTION bool ranges_overlap(ulong distance, ulong a_size, ulong b_size) {
  return a_size > 0 && b_size > 0 && (distance < a_size || 0 - distance < b_size);
}

FUNCTION bool gcm_is_valid(GcmPlan plan, GcmRecord r) {
  const ulong distance = r.out + plan.out_minus_in - r.in;
  const bool overlaps = (distance != 0 && ranges_overlap(distance, r.size, r.size)) ||
                        ranges_overlap(r.tag + plan.tags_minus_in - r.in, r.size, plan.tag_size) ||
                        ranges_overlap(r.tag + plan.tags_minus_out - r.out, r.size, plan.tag_size);
  return lies_within(r.in, r.size, plan.in_size) && lies_within(r.out, r.size, plan.out_size) &&
         lies_within(r.iv, r.iv_size, plan.ivs_size) && lies_within(r.aad, r.aad_size, plan.aad_size) &&
         lies_within(r.tag, plan.tag_size, plan.tags_size) && (r.iv_size > 0 || plan.continues != 0) &&
         r.size <= GCM_MOST_BYTES && !overlaps;
}

// Whether cl/aes/gcm_short.cl takes the message. That hashes the associated data after it has written the ciphertext.
FUNCTION bool gcm_is_short(GcmPlan plan, GcmRecord r) {
  return r.iv_size == gcm_usual_iv_size && r.size < plan.short_limit && r.aad_size < plan.short_limit - r.size &&
         !ranges_overlap(r.aad + plan.aad_minus_out - r.out, r.size, r.aad_size);
}

// Whether a neighbour has the very same bytes to hash as its IV, or as its associated data.
FUNCTION bool gcm_shares(GcmPlan plan, uint pass, GcmRecord r, GcmRecord neighbour) {
  const bool same = pass == gcm_hash_iv ? r.iv == neighbour.iv && r.iv_size == neighbour.iv_size
                                        : r.aad == neighbour.aad && r.aad_size == neighbour.aad_size;
  return same && gcm_is_valid(plan, neighbour);
}

// One IV for two messages gives their plaintexts and the hash key away. A neighbour that is not there is the message.
FUNCTION bool gcm_is_good(GcmPlan plan, ulong message, GcmRecord before, GcmRecord r, GcmRecord after) {
  const bool repeats_iv = (message > 0 && gcm_shares(plan, gcm_hash_iv, r, before)) ||
                          (message + 1 < plan.count && gcm_shares(plan, gcm_hash_iv, r, after));
  return gcm_is_valid(plan, r) && !(plan.encrypts != 0 && repeats_iv);
}

// A column's value has the IV that is `index` after its call's first: a big-endian number, which wraps at 2^96.
FUNCTION Quad gcm_counted_iv(AesCounter first, ulong index) {
  const ulong low = first.low + index;
  const Quad number = {{(uint)first.high + (low < index ? 1u : 0u), (uint)(low >> 32), (uint)low, 0}};
  return reverse_each_word(number);
}

// H^e is a product of one stored power for each digit of e.
#define GHASH_DIGIT_BITS 7
#define GHASH_DIGITS 6
