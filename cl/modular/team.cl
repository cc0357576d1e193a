#pragma once

// A team, and how its lanes talk. Whatever takes a Team* that is not const may hold a barrier, so the whole group calls
// it, and a work-item with no item works on zeros.
//
// No team crosses a multiple of MOST_LANES work-items. With FIXED_TILE a tile has MOST_TILE digits, and lies in
// registers. Without, as on a CPU, one lane holds a whole number of any length.

#include "cl/modular/digits.cl"
#include "cl/prelude/kernel.cl"

#if FIXED_TILE
#define TILE MOST_TILE
#define UNROLL_TILE UNROLL
#else
#define TILE team->tile
#define UNROLL_TILE
#endif
#define FOR_EACH_DIGIT(j) UNROLL_TILE for (uint j = 0; j < TILE; ++j)

#if MOST_LANES > 1 && !(defined(HAS_LANE_EXCHANGE) && EXCHANGE_WIDTH >= MOST_LANES)
#define TALKS_THROUGH_MEMORY
#endif

enum { most_passed_words = COLUMN_WORDS + DIGIT_WORDS };
#ifdef TALKS_THROUGH_MEMORY
#define TEAM_ROOM_WORDS (1 + 2 * most_passed_words * GROUP_SIZE)
#else
#define TEAM_ROOM_WORDS 1
#endif

typedef struct {
  LOCAL uint* room;  // A word for the group, and two pages for passing words.
  uint page;
  uint lanes;
  uint lane;
  uint first;  // The first lane's place among its MOST_LANES neighbours.
  uint tile;
  uint item;
  bool has_item;
} Team;

// `count` is that of the items in all groups.
FUNCTION Team team_of(const ModularPlan* plan, uint group, uint count, LOCAL uint* room) {
  const uint lanes = MOST_LANES > 1 ? plan->lanes : 1;
  const uint place = local_index() % MOST_LANES;
  const uint neighbours = MOST_LANES / lanes;
  const uint item = (group * (GROUP_SIZE / MOST_LANES) + local_index() / MOST_LANES) * neighbours + place / lanes;
  const Team team = {room,
                     0,
                     lanes,
                     place % lanes,
                     place - place % lanes,
                     plan->tile,
                     item,
                     place / lanes < neighbours && item < count};
  return team;
}

FUNCTION bool is_top_lane(const Team* team) { return team->lane == team->lanes - 1; }
// These two go round from the last lane to the first.
FUNCTION uint lane_below(const Team* team) { return (team->lane > 0 ? team->lane : team->lanes) - 1; }
FUNCTION uint lane_above(const Team* team) { return is_top_lane(team) ? 0 : team->lane + 1; }

// The first `split` of `count` words become those of lane `source`, and the rest those of `other_source`.
FUNCTION void pass_words(Team* team, uint* words, uint count, uint source, uint split, uint other_source) {
#ifdef TALKS_THROUGH_MEMORY
  // Taking the pages in turn saves the barrier behind the reads.
  team->page ^= most_passed_words * GROUP_SIZE;
  LOCAL uint* const page = team->room + 1 + team->page + local_index() / MOST_LANES * MOST_LANES;
  UNROLL
  for (uint i = 0; i < most_passed_words; ++i) {
    if (i < count) page[i * GROUP_SIZE + local_index() % MOST_LANES] = words[i];
  }
  local_barrier();
#endif
#if MOST_LANES > 1
  UNROLL
  for (uint i = 0; i < most_passed_words; ++i) {
    const uint place = (team->first + (i < split ? source : other_source)) % MOST_LANES;
#ifdef TALKS_THROUGH_MEMORY
    if (i < count) words[i] = page[i * GROUP_SIZE + place];
#else
    if (i < count) words[i] = exchange_lanes(team->room, words[i], place, MOST_LANES);
#endif
  }
#endif
}

FUNCTION uint word_of_lane(Team* team, uint word, uint source) {
  uint words[most_passed_words] = {word};
  pass_words(team, words, 1, source, 1, 0);
  return words[0];
}

FUNCTION Digit digit_of_lane(Team* team, Digit digit, uint source) {
  uint words[most_passed_words];
  pack_digit(digit, words);
  pass_words(team, words, DIGIT_WORDS, source, DIGIT_WORDS, 0);
  return MOST_LANES > 1 ? unpack_digit(words) : digit;
}

// Gives `column` to the lane above, and returns that of the lane below: zero in the first. `digit` becomes that of lane
// `source` on the way.
FUNCTION Column pass_column_up(Team* team, Column column, Digit* digit, uint source) {
  uint words[most_passed_words];
  pack_column(column_if(!is_top_lane(team), column), words);
  if (digit) pack_digit(*digit, words + COLUMN_WORDS);
  pass_words(team, words, digit ? most_passed_words : COLUMN_WORDS, lane_below(team), COLUMN_WORDS, source);
  if (digit && MOST_LANES > 1) *digit = unpack_digit(words + COLUMN_WORDS);
  return unpack_column(words);
}

FUNCTION bool in_all_lanes(Team* team, bool holds) {
  uint all = holds ? 1 : 0;
  NO_UNROLL
  for (uint reach = 1; reach < team->lanes; reach *= 2)
    all &= word_of_lane(team, all, (team->lane + reach) % team->lanes);
  return all != 0;
}

// Over the group: the greatest value or, for `is_union`, the bits of all.
FUNCTION uint group_total(Team* team, uint value, bool is_union) {
  local_barrier();
  if (local_index() == 0) team->room[0] = 0;
  local_barrier();
  if (value != 0) is_union ? atomic_or_uint(team->room, value) : atomic_max_uint(team->room, value);
  local_barrier();
  return team->room[0];
}

FUNCTION uint group_maximum(Team* team, uint value) { return group_total(team, value, false); }
FUNCTION uint group_union(Team* team, uint value) { return group_total(team, value, true); }
