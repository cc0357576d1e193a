#pragma once

// Runs stages of X11 over 64-byte slots. A build has a few neighbouring STAGES, each with the place of its
// constants, as in `STAGE(skein, 0) STAGE(jh, 0)`. One of them may have tables, and is then named in OPEN_TABLES too.

#include "cl/prelude/kernel.cl"
#include "cl/x11/stages.cl"

#define NO_SLOT (~(ulong)0)

FUNCTION void load_slots(GLOBAL const uchar* slots, const ulong* place, Word* slot) {
  uint lanes[16][WORD_LANES] = {{0}};
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    if (place[lane] == NO_SLOT) continue;
    UNROLL
    for (uint q = 0; q < 4; ++q) {
      const Quad quad = load_quad(slots + 64 * place[lane] + 16 * q);
      UNROLL
      for (uint i = 0; i < 4; ++i) lanes[4 * q + i][lane] = quad.word[i];
    }
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = word_from_lanes(lanes[i]);
}

FUNCTION void store_slots(const Word* slot, const ulong* place, GLOBAL uchar* slots) {
  uint lanes[16][WORD_LANES];
  UNROLL
  for (uint i = 0; i < 16; ++i) word_to_lanes(slot[i], lanes[i]);
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    if (place[lane] == NO_SLOT) continue;
    UNROLL
    for (uint q = 0; q < 4; ++q) {
      const Quad quad = {{lanes[4 * q][lane], lanes[4 * q + 1][lane], lanes[4 * q + 2][lane], lanes[4 * q + 3][lane]}};
      store_quad(slots + 64 * place[lane] + 16 * q, quad);
    }
  }
}

// `taken` has a bit for each slot, so that two items that name one do not race for it.
FUNCTION ulong claim_slot(uint named, ulong slot_count, GLOBAL uint* taken, uint item, GLOBAL uint* verdict) {
  if (named >= slot_count) {
    report_bad_item(verdict, item);
    return NO_SLOT;
  }
  const uint bit = 1u << named % 32;
  return (atomic_or_uint(taken + named / 32, bit) & bit) == 0 ? named : NO_SLOT;
}

#define TABLES(name, at)                        \
  LOCAL_ARRAY uint tables[name##_table_words];  \
  name##_fill_tables(tables, constants + (at)); \
  local_barrier();

#define STAGE(name, at)                                                     \
  if (wanted % 2 != 0) name##_of_slot(slot, constants + (at), tables, one); \
  wanted /= 2;

// `wanted` has a bit for each of the build's stages. They hash the first `count` slots or, if `listed`, those that as
// many `nonces` name, less `start`.
KERNEL void x11_slots(ulong first_group, uint one, uint wanted, ulong count, uint listed, uint start, ulong slot_count,
                      GLOBAL const uint* constants, ulong constants_offset, GLOBAL const uchar* in, ulong in_offset,
                      GLOBAL uchar* out, ulong out_offset, GLOBAL const uint* nonces, ulong nonces_offset,
                      GLOBAL uint* taken, ulong taken_offset, GLOBAL uint* verdict, ulong verdict_offset) {
  constants += constants_offset;
#ifdef OPEN_TABLES
  OPEN_TABLES
#else
  LOCAL const uint* tables = 0;
#endif
  const ulong first = item_index() * WORD_LANES;
  if (first >= count) return;
  ulong place[WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong item = first + lane;
    place[lane] = item < count ? item : NO_SLOT;
    if (listed == 0 || item >= count) continue;
    place[lane] = claim_slot(nonces[nonces_offset + item] - start, slot_count, taken + taken_offset, (uint)item,
                             verdict + verdict_offset);
  }

  Word slot[16];
  load_slots(in + in_offset, place, slot);
  STAGES
  store_slots(slot, place, out + out_offset);
}
