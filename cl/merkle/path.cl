#pragma once

// The way up from leaf `index` of a tree whose last leaf is `last`.

#include "cl/prelude/prelude.cl"

enum { most_merkle_levels = 64 };

typedef struct {
  uint node_size;
  uint margin;          // 16 if a byte of 1 goes before two children, so that they stay aligned; or 0.
  uint pairs_odd_node;  // 1 if a level's last odd node pairs with itself, and 0 if it moves up as it is.
} MerkleRules;

// The siblings that it meets on the lowest `levels` levels.
FUNCTION uint count_siblings(uint pairs_odd_node, ulong index, ulong last, uint levels) {
  uint count = 0;
  for (; levels > 0 && last > 0; --levels, index /= 2, last /= 2) {
    if (pairs_odd_node != 0 || (index ^ 1) <= last) ++count;
  }
  return count;
}
