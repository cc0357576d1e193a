#pragma once

// Each lane hashes one chunk of a message.

#include "cl/blake3/core.cl"
#include "cl/hash/load.cl"

typedef struct {
  ulong start;
  ulong number;
  uint size;        // With the next field's.
  uint lead_bytes;  // 1 if its first byte counts as zero, and may lie outside the bytes.
} Blake3Chunk;

FUNCTION uint blake3_last_block(Blake3Chunk chunk) { return (max(chunk.size, 1u) - 1) / blake3_block_bytes; }

// With anything after the chunk's end. `is_whole` says that the block does not reach that.
FUNCTION void blake3_load_block(GLOBAL const uchar* bytes, ulong size, Blake3Chunk chunk, uint block, bool is_whole,
                                uint* words) {
  const ulong at = chunk.start + blake3_block_bytes * block;
  if (is_whole && ((size_t)bytes + chunk.start) % 16 == 0 && chunk.lead_bytes == 0) {
    load_aligned_piece(bytes + at, words);
    load_aligned_piece(bytes + at + 32, words + 8);
    return;
  }
  load_piece(bytes, size, at, words);
  load_piece(bytes, size, at + 32, words + 8);
  if (block == 0) words[0] &= ~(255 * chunk.lead_bytes);
}

FUNCTION void blake3_take_inner_block(Word* input, uint mode, GLOBAL const uchar* bytes, ulong size,
                                      const Blake3Chunk* chunk, uint block, uint one) {
  uint goes_on[WORD_LANES];
  uint lanes[16][WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    goes_on[lane] = WORD_LANES == 1 || block < blake3_last_block(chunk[lane]) ? ~0u : 0;
    uint words[16] = {0};
    if (goes_on[lane] != 0) blake3_load_block(bytes, size, chunk[lane], block, true, words);
    UNROLL
    for (uint i = 0; i < 16; ++i) lanes[i][lane] = words[i];
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) input[blake3_block_at + i] = word_from_lanes(lanes[i]);
  input[blake3_length_at] = blake3_block_bytes;
  input[blake3_flags_at] = mode | (block == 0 ? blake3_chunk_start : 0);
  Word output[16];
  blake3_compress(input, output, one);
  UNROLL
  for (uint i = 0; i < 8; ++i) input[i] = choose_bits(word_from_lanes(goes_on), output[i], input[i]);
}

FUNCTION void blake3_set_last_block(Word* input, uint mode, GLOBAL const uchar* bytes, ulong size,
                                    const Blake3Chunk* chunk) {
  uint lanes[16][WORD_LANES];
  uint length[WORD_LANES];
  uint flags[WORD_LANES];
  NO_UNROLL
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    const uint block = blake3_last_block(chunk[lane]);
    const uint held = chunk[lane].size - blake3_block_bytes * block;
    uint words[16];
    blake3_load_block(bytes, size, chunk[lane], block, held == blake3_block_bytes, words);
    if (held < blake3_block_bytes) {
      UNROLL
      for (uint i = 0; i < 16; ++i) words[i] &= i < held / 4 ? ~0u : i == held / 4 ? ~(~0u << held % 4 * 8) : 0;
    }
    UNROLL
    for (uint i = 0; i < 16; ++i) lanes[i][lane] = words[i];
    length[lane] = held;
    flags[lane] = mode | blake3_chunk_end | (block == 0 ? blake3_chunk_start : 0);
  }
  UNROLL
  for (uint i = 0; i < 16; ++i) input[blake3_block_at + i] = word_from_lanes(lanes[i]);
  input[blake3_length_at] = word_from_lanes(length);
  input[blake3_flags_at] = word_from_lanes(flags);
}

// Stops short of the last compression, since that may be a root's, and gives its input.
FUNCTION void blake3_take_chunks(Word* input, uint mode, GLOBAL const uint* key, GLOBAL const uchar* bytes, ulong size,
                                 const Blake3Chunk* chunk, uint one) {
  uint counter[2][WORD_LANES];
  uint inner_blocks = 0;
  for (uint lane = 0; lane < WORD_LANES; ++lane) {
    counter[0][lane] = (uint)chunk[lane].number;
    counter[1][lane] = (uint)(chunk[lane].number >> 32);
    inner_blocks = max(inner_blocks, blake3_last_block(chunk[lane]));
  }
  blake3_load_key(input, mode, key);
  input[blake3_counter_at] = word_from_lanes(counter[0]);
  input[blake3_counter_at + 1] = word_from_lanes(counter[1]);
  NO_UNROLL
  for (uint block = 0; block < inner_blocks; ++block)
    blake3_take_inner_block(input, mode, bytes, size, chunk, block, one);
  blake3_set_last_block(input, mode, bytes, size, chunk);
}
