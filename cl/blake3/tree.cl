#pragma once

// BLAKE3 of messages of any lengths, with a lane for each chunk of the batch. A pass makes the nodes of one level, or
// reads them, and folds them by some levels in local memory. Where it comes to a root, it leaves that root's input in
// `roots`, of which the last kernel makes any amount of output.

#include "cl/blake3/chunk.cl"
#include "cl/blake3/forest.cl"
#include "cl/hash/jobs.cl"
#include "cl/prelude/kernel.cl"

// `further` has the sums for blake3_listed_place, and one more for all messages.
typedef struct {
  Blake3Forest shape;
  GLOBAL const HashJob* jobs;
  GLOBAL const ulong* further;
} Forest;

// With its lead byte.
FUNCTION HashJob job_of(const Forest* forest, ulong message) {
  HashJob job = {message * forest->shape.stride, 8 * forest->shape.record_size, message};
  if (forest->shape.listed != 0) job = forest->jobs[message];
  job.start -= forest->shape.lead_bytes;
  job.bits += 8 * forest->shape.lead_bytes;
  return job;
}

FUNCTION ulong nodes_in_record(const Forest* forest, uint level) {
  return blake3_nodes_in(forest->shape.record_size + forest->shape.lead_bytes, level);
}

FUNCTION ulong first_node_of(const Forest* forest, ulong message, uint level) {
  if (forest->shape.listed == 0) return message * nodes_in_record(forest, level);
  return blake3_listed_place(message, forest->further[message], level);
}

// The last message whose nodes start at or before this one.
FUNCTION ulong message_at(const Forest* forest, ulong node, uint level) {
  ulong low = 0;
  ulong end = forest->shape.count;
  if (forest->shape.listed == 0 && end > 1) return min(node / nodes_in_record(forest, level), end - 1);
  while (end - low > 1) {
    const ulong middle = (low + end) / 2;
    const bool is_after = first_node_of(forest, middle, level) > node;
    low = is_after ? low : middle;
    end = is_after ? middle : end;
  }
  return low;
}

FUNCTION Quad quad_in_lane(const Word* words, uint lane) {
  Quad quad;
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    uint lanes[WORD_LANES];
    word_to_lanes(words[i], lanes);
    quad.word[i] = lanes[lane];
  }
  return quad;
}

#define NOT_FIRST (~0u)

// A group's nodes. Each message starts at a multiple of the slots that the pass folds into one.
typedef struct {
  LOCAL uint* words;    // Word i of each slot's chaining value, and then word i + 1.
  LOCAL uint* rest;     // The message's nodes from this one on, up to twice a tile. An empty slot has 0.
  LOCAL uint* message;  // For its first node, or else NOT_FIRST.
} Tile;

// Finds the node that a slot stands for. Gives its message, and its number there.
FUNCTION ulong open_slot(const Tile* tile, uint slot, const Forest* forest, ulong group, uint level, uint folds,
                         ulong* node) {
  const ulong place = group * blake3_tile + slot;
  const ulong message = message_at(forest, place >> folds, level + folds);
  const ulong nodes = blake3_nodes_in(job_of(forest, message).bits / 8, level);
  *node = place - (first_node_of(forest, message, level + folds) << folds);
  tile->rest[slot] = *node >= nodes ? 0 : (uint)min(nodes - *node, (ulong)2 * blake3_tile);
  tile->message[slot] = *node == 0 ? (uint)message : NOT_FIRST;
  return message;
}

// Whether the `span` slots from this one hold all of a message.
FUNCTION bool is_root(const Tile* tile, uint slot, uint span) {
  return tile->message[slot] != NOT_FIRST && tile->rest[slot] <= span;
}

// Each of the `busy` lanes, a bit for each, has the input of a node that takes the place of `span` slots.
FUNCTION void make_nodes(const Tile* tile, uint first_slot, uint span, uint busy, const Word* input,
                         GLOBAL uchar* roots, uint one) {
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const uint slot = first_slot + lane * span;
    if ((busy >> lane & 1) == 0 || !is_root(tile, slot, span)) continue;
    busy ^= 1u << lane;
    UNROLL
    for (uint q = 0; q < blake3_input_words / 4; ++q) {
      store_aligned_quad(roots + 4 * blake3_input_words * (ulong)tile->message[slot] + 16 * q,
                         quad_in_lane(input + 4 * q, lane));
    }
  }
  if (busy == 0) return;
  Word output[16];
  blake3_compress(input, output, one);
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    uint lanes[WORD_LANES];
    word_to_lanes(output[i], lanes);
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      if ((busy >> lane & 1) != 0) tile->words[blake3_tile * i + first_slot + lane * span] = lanes[lane];
    }
  }
}

// A node with no right neighbour stays as it is.
FUNCTION void fold_pairs(const Tile* tile, uint first_slot, uint span, uint mode, GLOBAL const uint* key,
                         GLOBAL uchar* roots, uint one) {
  uint busy = 0;
  uint lanes[16][WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const uint slot = first_slot + lane * span;
    const bool is_pair = slot < blake3_tile && tile->rest[slot] > span / 2;
    if (is_pair) busy |= 1u << lane;
    UNROLL
    for (uint i = 0; i < 16; ++i)
      lanes[i][lane] = is_pair ? tile->words[blake3_tile * (i % 8) + slot + i / 8 * span / 2] : 0;
  }
  Word input[blake3_input_words];
  blake3_start_parent(input, mode, key);
  UNROLL
  for (uint i = 0; i < 16; ++i) input[blake3_block_at + i] = word_from_lanes(lanes[i]);
  make_nodes(tile, first_slot, span, busy, input, roots, one);
}

// The busy items stay side by side, so that whole warps rest.
FUNCTION void fold_tile(const Tile* tile, ulong group, uint folds, uint mode, GLOBAL const uint* key,
                        GLOBAL uint* above, GLOBAL uchar* roots, uint one) {
  NO_UNROLL
  for (uint span = 2; span <= 1u << folds; span *= 2) {
    group_barrier();
    NO_UNROLL
    for (uint slot = local_index() * WORD_LANES * span; slot < blake3_tile; slot += GROUP_SIZE * WORD_LANES * span) {
      fold_pairs(tile, slot, span, mode, key, roots, one);
    }
  }
  group_barrier();
  for (uint i = local_index(); i < 8 * (uint)blake3_tile >> folds; i += GROUP_SIZE) {
    const uint slot = i / 8 << folds;
    if (tile->rest[slot] == 0 || is_root(tile, slot, 1u << folds)) continue;
    above[(8 * blake3_tile * group >> folds) + i] = tile->words[blake3_tile * (i % 8) + slot];
  }
}

FUNCTION void hash_chunks(const Tile* tile, uint first_slot, const Forest* forest, ulong group, uint folds,
                          GLOBAL const uint* key, GLOBAL const uchar* bytes, ulong size, GLOBAL uchar* roots,
                          uint one) {
  Blake3Chunk chunk[WORD_LANES];
  uint busy = 0;
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    ulong number = 0;
    const HashJob job = job_of(forest, open_slot(tile, first_slot + lane, forest, group, 0, folds, &number));
    const bool is_empty = tile->rest[first_slot + lane] == 0;
    if (!is_empty) busy |= 1u << lane;
    const ulong before = is_empty ? 0 : number * blake3_chunk_bytes;
    chunk[lane].start = job.start + before;
    chunk[lane].number = number;
    if (forest->shape.are_subtrees != 0)
      chunk[lane].number += forest->shape.first_chunk + job.start / blake3_chunk_bytes;
    chunk[lane].size = is_empty ? 0 : (uint)min(job.bits / 8 - before, (ulong)blake3_chunk_bytes);
    chunk[lane].lead_bytes = number == 0 ? forest->shape.lead_bytes : 0;
  }
  if (busy == 0) return;
  Word input[blake3_input_words];
  blake3_take_chunks(input, forest->shape.mode, key, bytes, size, chunk, one);
  make_nodes(tile, first_slot, 1, busy, input, roots, one);
}

FUNCTION void read_node(const Tile* tile, uint slot, const Forest* forest, ulong group, uint level, uint folds,
                        GLOBAL const uint* below) {
  ulong node = 0;
  const ulong message = open_slot(tile, slot, forest, group, level, folds, &node);
  if (tile->rest[slot] == 0 || is_root(tile, slot, 1)) return;  // An earlier pass has met that root.
  below += 8 * (first_node_of(forest, message, level) + node);
  UNROLL
  for (uint i = 0; i < 8; ++i) tile->words[blake3_tile * i + slot] = below[i];
}

// The nodes of `level` are made `of_chunks`, or else `below` has them. `above` gets those that are `folds` levels
// higher.
KERNEL void blake3_pass(ulong first_group, const Blake3Forest shape, uint one, uint of_chunks, uint level, uint folds,
                        ulong size, GLOBAL const uint* key, ulong key_offset, GLOBAL const uchar* bytes,
                        ulong bytes_offset, GLOBAL const ulong* jobs, ulong jobs_offset, GLOBAL const ulong* further,
                        ulong further_offset, GLOBAL const uint* below, ulong below_offset, GLOBAL uint* above,
                        ulong above_offset, GLOBAL uchar* roots, ulong roots_offset) {
  LOCAL_ARRAY uint room[10 * blake3_tile];
  const Tile tile = {room, room + 8 * blake3_tile, room + 9 * blake3_tile};
  const Forest forest = {shape, (GLOBAL const HashJob*)(jobs + jobs_offset), further + further_offset};
  key += key_offset;
  roots += roots_offset;
  if (of_chunks != 0) {
    NO_UNROLL
    for (uint slot = local_index() * WORD_LANES; slot < blake3_tile; slot += GROUP_SIZE * WORD_LANES) {
      hash_chunks(&tile, slot, &forest, group_index(), folds, key, bytes + bytes_offset, size, roots, one);
    }
  } else {
    NO_UNROLL
    for (uint slot = local_index(); slot < blake3_tile; slot += GROUP_SIZE) {
      read_node(&tile, slot, &forest, group_index(), level, folds, below + below_offset);
    }
  }
  fold_tile(&tile, group_index(), folds, shape.mode, key, above + above_offset, roots, one);
}

// Each job's chunks after its first, for a scan. `most` starts as zero, and becomes the greatest.
KERNEL void blake3_count_chunks(ulong first_group, const Blake3Forest shape, GLOBAL const ulong* jobs,
                                ulong jobs_offset, GLOBAL ulong* further, ulong further_offset, GLOBAL uint* most,
                                ulong most_offset) {
  LOCAL_ARRAY uint most_in_group[1];
  if (local_index() == 0) most_in_group[0] = 0;
  group_barrier();
  if (item_index() < shape.count) {
    const Forest forest = {shape, (GLOBAL const HashJob*)(jobs + jobs_offset), further + further_offset};
    const ulong chunks = blake3_nodes_in(job_of(&forest, item_index()).bits / 8, 0) - 1;
    further[further_offset + item_index()] = chunks;
    atomic_max_uint(most_in_group, (uint)chunks);
  }
  group_barrier();
  if (local_index() == 0) atomic_max_uint(most + most_offset, most_in_group[0]);
}

// A lane makes one block of one message's output, which has `blocks` of them.
KERNEL void blake3_output(ulong first_group, const Blake3Forest shape, uint one, ulong digest_bytes, ulong blocks,
                          GLOBAL const ulong* jobs, ulong jobs_offset, GLOBAL const uchar* roots, ulong roots_offset,
                          GLOBAL uchar* digests, ulong digests_offset) {
  const ulong first = item_index() * WORD_LANES;
  const ulong end = shape.count * blocks;
  if (first >= end) return;
  const Forest forest = {shape, (GLOBAL const HashJob*)(jobs + jobs_offset), 0};
  ulong index[WORD_LANES];
  ulong block[WORD_LANES];
  uint lanes[blake3_input_words][WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong message = min(first + lane, end - 1) / blocks;
    block[lane] = first + lane - message * blocks;
    index[lane] = first + lane < end ? job_of(&forest, message).index : NO_MESSAGE;
    UNROLL
    for (uint q = 0; q < blake3_input_words / 4; ++q) {
      const Quad quad = load_aligned_quad(roots + roots_offset + 4 * blake3_input_words * message + 16 * q);
      UNROLL
      for (uint i = 0; i < 4; ++i) lanes[4 * q + i][lane] = quad.word[i];
    }
    if (shape.are_subtrees != 0) continue;
    lanes[blake3_counter_at][lane] = (uint)block[lane];
    lanes[blake3_counter_at + 1][lane] = (uint)(block[lane] >> 32);
    lanes[blake3_flags_at][lane] |= blake3_root;
  }

  Word input[blake3_input_words];
  UNROLL
  for (uint i = 0; i < blake3_input_words; ++i) input[i] = word_from_lanes(lanes[i]);
  Word output[16];
  blake3_compress(input, output, one);
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    UNROLL
    for (uint q = 0; q < 4; ++q) {
      const ulong at = blake3_block_bytes * block[lane] + 16 * q;
      if (index[lane] == NO_MESSAGE || at >= digest_bytes) continue;
      store_window(digests + digests_offset + index[lane] * digest_bytes, digest_bytes, at,
                   quad_in_lane(output + 4 * q, lane));
    }
  }
}
