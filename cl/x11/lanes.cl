#pragma once

// A lookup serves one lane. So a stage with a table takes a slot's lanes one by one, each as four quads.

#include "cl/prelude/prelude.cl"

typedef struct {
  uint word[16][WORD_LANES];
} SlotLanes;

FUNCTION void split_lanes(const Word* slot, SlotLanes* lanes) {
  UNROLL
  for (uint i = 0; i < 16; ++i) word_to_lanes(slot[i], lanes->word[i]);
}

FUNCTION void join_lanes(const SlotLanes* lanes, Word* slot) {
  UNROLL
  for (uint i = 0; i < 16; ++i) slot[i] = word_from_lanes(lanes->word[i]);
}

FUNCTION void read_lane(const SlotLanes* lanes, uint lane, Quad* quads) {
  UNROLL
  for (uint i = 0; i < 16; ++i) quads[i / 4].word[i % 4] = lanes->word[i][lane];
}

FUNCTION void write_lane(SlotLanes* lanes, uint lane, const Quad* quads) {
  UNROLL
  for (uint i = 0; i < 16; ++i) lanes->word[i][lane] = quads[i / 4].word[i % 4];
}
