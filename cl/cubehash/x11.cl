#pragma once

// The CubeHash stage of X11: each 64-byte slot becomes its own digest.

#include "cl/cubehash/core.cl"
#include "cl/prelude/kernel.cl"

#define NO_SLOT (~(ulong)0)

// Hashes one slot for each lane that has one.
FUNCTION void x11_hash_slots(const CubeHashState* initial, const ulong* slot, GLOBAL const uchar* in,
                             GLOBAL uchar* out) {
  uint lanes[16][WORD_LANES] = {{0}};
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    if (slot[lane] == NO_SLOT) continue;
    UNROLL
    for (uint q = 0; q < 4; ++q) {
      const Quad quad = load_quad(in + 64 * slot[lane] + 16 * q);
      UNROLL
      for (uint i = 0; i < 4; ++i) lanes[4 * q + i][lane] = quad.word[i];
    }
  }

  Word message[16];
  UNROLL
  for (uint i = 0; i < 16; ++i) message[i] = word_from_lanes(lanes[i]);
  x11_cubehash_words(initial, message);
  UNROLL
  for (uint i = 0; i < 16; ++i) word_to_lanes(message[i], lanes[i]);

  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    if (slot[lane] == NO_SLOT) continue;
    UNROLL
    for (uint q = 0; q < 4; ++q) {
      const Quad quad = {{lanes[4 * q][lane], lanes[4 * q + 1][lane], lanes[4 * q + 2][lane], lanes[4 * q + 3][lane]}};
      store_quad(out + 64 * slot[lane] + 16 * q, quad);
    }
  }
}

KERNEL void x11_all_slots(ulong first_group, const CubeHashState initial, ulong slot_count, GLOBAL const uchar* in,
                          ulong in_offset, GLOBAL uchar* out, ulong out_offset) {
  const ulong first = item_index() * WORD_LANES;
  if (first >= slot_count) return;
  ulong slot[WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) slot[lane] = first + lane < slot_count ? first + lane : NO_SLOT;
  x11_hash_slots(&initial, slot, in + in_offset, out + out_offset);
}

// `taken` has a bit for each slot, so that two items with one nonce do not race for it.
KERNEL void x11_listed_slots(ulong first_group, const CubeHashState initial, ulong nonce_count,
                             GLOBAL const uint* nonces, ulong nonces_offset, uint start, ulong slot_count,
                             GLOBAL uchar* slots, ulong slots_offset, GLOBAL uint* taken, ulong taken_offset,
                             GLOBAL uint* verdict, ulong verdict_offset) {
  const ulong first = item_index() * WORD_LANES;
  if (first >= nonce_count) return;
  ulong slot[WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    slot[lane] = NO_SLOT;
    if (first + lane >= nonce_count) continue;
    const uint wanted = nonces[nonces_offset + first + lane] - start;
    const uint bit = 1u << wanted % 32;
    if (wanted >= slot_count) {
      report_bad_item(verdict + verdict_offset, (uint)(first + lane));
    } else if ((atomic_or_uint(taken + taken_offset + wanted / 32, bit) & bit) == 0) {
      slot[lane] = wanted;
    }
  }
  x11_hash_slots(&initial, slot, slots + slots_offset, slots + slots_offset);
}
