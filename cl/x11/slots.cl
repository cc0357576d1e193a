#pragma once

// Runs one stage of X11 over 64-byte slots. Its name is STAGE.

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

#define JOIN_NAME(stage, part) stage##_##part
#define NAME_OF(stage, part) JOIN_NAME(stage, part)

// Hashes the first `count` slots or, if `listed`, those that as many `nonces` name, less `start`.
KERNEL void x11_slots(ulong first_group, uint one, ulong count, uint listed, uint start, ulong slot_count,
                      GLOBAL const uint* constants, ulong constants_offset, GLOBAL uchar* slots, ulong slots_offset,
                      GLOBAL const uint* nonces, ulong nonces_offset, GLOBAL uint* taken, ulong taken_offset,
                      GLOBAL uint* verdict, ulong verdict_offset) {
  constants += constants_offset;
#if STAGE_HAS_TABLES
  LOCAL_ARRAY uint tables[NAME_OF(STAGE, table_words)];
  NAME_OF(STAGE, fill_tables)(tables, constants);
  local_barrier();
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
  load_slots(slots + slots_offset, place, slot);
  NAME_OF(STAGE, of_slot)(slot, constants, tables, one);
  store_slots(slot, place, slots + slots_offset);
}
