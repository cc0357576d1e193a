#pragma once

// One level of a Merkle tree whose scheme has its own hash; other trees hash their levels as batches. A build has the
// hash's FIXED_PARAMETERS and NODE_WORDS, which are whole quads, and its scheme's rules:
// - LEAD_BYTES is 1 if a byte of 1 goes before the two children, which then take PARENT_BLOCKS blocks;
// - PAIRS_ODD_NODE is 1 if a last odd node pairs with itself, and 0 if it moves up as it is.

#include "cl/hash/engine.cl"

// Word `index` of a parent's message. Its length is a constant, so the compiler works the padding out.
FUNCTION Word message_word(const Word* children, uint index) {
  if (LEAD_BYTES == 0) return children[index];
  const Word before = index > 0 ? children[index - 1] : (Word)hash_word_order(1u << 24);
  const Word own = index < 2 * NODE_WORDS ? children[index] : (Word)0;
  return hash_is_big_endian != 0 ? before << 24 | own >> 8 : before >> 24 | own << 8;
}

FUNCTION void absorb_children(Hash* hash, const HashSetup* setup, const Word* children, uint block) {
  const HashEnd end = hash_end_at(setup, block, block + 1 == PARENT_BLOCKS, 8 * (8 * NODE_WORDS + LEAD_BYTES));
  const uint block_words = hash_block_bytes(setup) / 4;
  const uint message_words = (end.held + 31) / 32;
  UNROLL
  for (uint piece = 0; piece < hash_block_words / 8; ++piece) {
    if (8 * piece >= block_words) continue;
    uint padding[8] = {0};
    hash_pad_piece(setup, padding, piece, end);
    UNROLL
    for (uint i = 0; i < 8; ++i) {
      const uint index = 8 * piece + i;
      hash_absorb(hash, index,
                  padding[i] | (index < message_words ? message_word(children, block * block_words + index) : (Word)0));
    }
  }
  const ulong varying = ((ulong)1 << message_words) - 1;
  hash_compress(hash, setup, hash_block_at(block, end, varying));
}

// From the `count` nodes below it.
KERNEL void merkle_level(ulong first_group, uint one, ulong count, GLOBAL const uint* words, ulong words_offset,
                         GLOBAL const uchar* below, ulong below_offset, GLOBAL uchar* above, ulong above_offset) {
  const HashParameters parameters = FIXED_PARAMETERS;
  OPEN_HASH(setup, parameters, words + words_offset, one, 0);
  const ulong first = item_index() * WORD_LANES;
  if (2 * first >= count) return;
  below += below_offset;
  const uint node_quads = NODE_WORDS / 4;
  uint lanes[2 * NODE_WORDS][WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    UNROLL
    for (uint q = 0; q < 2 * node_quads; ++q) {
      const ulong node = min(2 * (first + lane) + q / node_quads, count - 1);
      const Quad quad = load_quad(below + 16 * (node_quads * node + q % node_quads));
      UNROLL
      for (uint i = 0; i < 4; ++i) lanes[4 * q + i][lane] = quad.word[i];
    }
  }

  Word children[2 * NODE_WORDS];
  UNROLL
  for (uint i = 0; i < 2 * NODE_WORDS; ++i) children[i] = hash_lane_order(word_from_lanes(lanes[i]));
  Hash hash;
  hash_start(&hash, &setup);
  // The last block stands apart, because Intel's compiler finds a loop of two SHA-256 blocks too long to unroll.
  UNROLL
  for (uint block = 0; block + 1 < PARENT_BLOCKS; ++block) absorb_children(&hash, &setup, children, block);
  absorb_children(&hash, &setup, children, PARENT_BLOCKS - 1);
  hash_finish(&hash, &setup);
  UNROLL
  for (uint i = 0; i < NODE_WORDS; ++i) word_to_lanes(hash_lane_order(hash_digest_word(&hash, i)), lanes[i]);

  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const ulong left = 2 * (first + lane);
    if (left >= count) continue;
    UNROLL
    for (uint q = 0; q < node_quads; ++q) {
      Quad quad = {{lanes[4 * q][lane], lanes[4 * q + 1][lane], lanes[4 * q + 2][lane], lanes[4 * q + 3][lane]}};
      if (PAIRS_ODD_NODE == 0 && left + 1 == count) quad = load_quad(below + 16 * (node_quads * left + q));
      store_quad(above + above_offset + 16 * (node_quads * (first + lane) + q), quad);
    }
  }
}
