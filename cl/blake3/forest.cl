#pragma once

// How the host and the kernels number the nodes of a batch's trees. A node of level L stands for 2^L chunks, or for a
// message's last few.

#include "cl/blake3/core.cl"

typedef struct {
  ulong count;  // Of messages: listed jobs, or else records.
  ulong stride;
  ulong record_size;
  ulong first_chunk;  // For subtrees: the number of the chunk with which the bytes start.
  uint listed;
  uint are_subtrees;  // Then the jobs are parts of one message, and give their chaining values.
  uint lead_bytes;
  uint mode;
} Blake3Forest;

// A group takes a tile of nodes, and can fold all of it into one.
enum { blake3_tile_levels = 8, blake3_tile = 1 << blake3_tile_levels };

FUNCTION ulong blake3_nodes_in(ulong size, uint level) {
  return ((max(size, (ulong)1) - 1) / blake3_chunk_bytes >> level) + 1;
}

// Where a listed message's nodes start in a level. `further` counts the chunks of the messages before it, without the
// first of each. This leaves a gap of one node at most, and so one sum serves for all levels.
FUNCTION ulong blake3_listed_place(ulong message, ulong further, uint level) { return message + (further >> level); }
