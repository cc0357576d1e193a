#pragma once

#include "cl/merkle/nodes.cl"
#include "cl/prelude/kernel.cl"

// One level of a Merkle tree, from the `count` nodes below it. Bitcoin pairs a last odd node with itself, and RFC 6962
// moves it up as it is.
KERNEL void merkle_level(ulong first_group, uint is_bitcoin, uint one, ulong count, GLOBAL const uchar* below,
                         ulong below_offset, GLOBAL uchar* above, ulong above_offset) {
  const ulong first = item_index() * WORD_LANES;
  if (2 * first >= count) return;
  below += below_offset;
  uint lanes[16][WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    UNROLL
    for (uint q = 0; q < 4; ++q) {
      const Quad quad = load_quad(below + 32 * min(2 * (first + lane) + q / 2, count - 1) + 16 * (q % 2));
      UNROLL
      for (uint i = 0; i < 4; ++i) lanes[4 * q + i][lane] = quad.word[i];
    }
  }

  Word children[16];
  UNROLL
  for (uint i = 0; i < 16; ++i) children[i] = reverse_lane_bytes(word_from_lanes(lanes[i]));
  Word parent[8];
  if (is_bitcoin != 0) {
    bitcoin_parent(children, parent, one);
  } else {
    rfc6962_parent(children, parent, one);
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) word_to_lanes(reverse_lane_bytes(parent[i]), lanes[i]);

  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong left = 2 * (first + lane);
    if (left >= count) continue;
    UNROLL
    for (uint q = 0; q < 2; ++q) {
      Quad quad = {{lanes[4 * q][lane], lanes[4 * q + 1][lane], lanes[4 * q + 2][lane], lanes[4 * q + 3][lane]}};
      if (is_bitcoin == 0 && left + 1 == count) quad = load_quad(below + 32 * left + 16 * q);
      store_quad(above + above_offset + 16 * left + 16 * q, quad);
    }
  }
}
