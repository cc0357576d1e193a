#pragma once

// The numbers that an item keeps in memory. A tile lies in one piece, since each team may want another slot, and a lane
// reads only what it wrote itself.

#include "cl/modular/team.cl"
#include "cl/prelude/prefetch.cl"

typedef struct {
  GLOBAL uint* first;
  uint pitch;
} Slots;

FUNCTION Slots slots_of(const Team* team, const ModularPlan* plan, GLOBAL uint* memory) {
  const uint words = stored_tile_words(TILE, DIGIT_WORDS);
  const ulong item = team->has_item ? team->item : 0;
  const Slots slots = {memory + (item * plan->slots * team->lanes + team->lane) * words, team->lanes * words};
  return slots;
}

#define DIGITS_IN_A_QUAD (4 / DIGIT_WORDS)

FUNCTION GLOBAL uchar* quad_in(Slots slots, uint slot, uint first_digit) {
  return (GLOBAL uchar*)(slots.first + slot * slots.pitch + first_digit * DIGIT_WORDS);
}

FUNCTION void store_slot(const Team* team, Slots slots, uint slot, const Digit* x) {
  if (!team->has_item) return;
  UNROLL_TILE
  for (uint j = 0; j < TILE; j += DIGITS_IN_A_QUAD) {
    Quad quad;
    UNROLL
    for (uint i = 0; i < DIGITS_IN_A_QUAD; ++i) pack_digit(x[min(j + i, (uint)TILE - 1)], quad.word + i * DIGIT_WORDS);
    store_aligned_quad(quad_in(slots, slot, j), quad);
  }
}

FUNCTION void prefetch_slot(const Team* team, Slots slots, uint slot) {
  if (!team->has_item) return;
  prefetch_bytes(quad_in(slots, slot, 0));
  prefetch_bytes(quad_in(slots, slot, TILE - 1));
}

FUNCTION void load_slot(const Team* team, Slots slots, uint slot, Digit* x) {
  UNROLL_TILE
  for (uint j = 0; j < TILE; j += DIGITS_IN_A_QUAD) {
    Quad quad;
    UNROLL
    for (uint i = 0; i < DIGITS_IN_A_QUAD; ++i) pack_digit(digit_of(0), quad.word + i * DIGIT_WORDS);
    if (team->has_item) quad = load_aligned_quad(quad_in(slots, slot, j));
    UNROLL
    for (uint i = 0; i < DIGITS_IN_A_QUAD; ++i) {
      if (j + i < TILE) x[j + i] = unpack_digit(quad.word + i * DIGIT_WORDS);
    }
  }
}
