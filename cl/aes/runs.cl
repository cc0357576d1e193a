#pragma once

// What all modes share. A group takes a run of `group_blocks` blocks, long enough to repay opening its core, and does
// it in turns. In a turn, neighbouring items have neighbouring blocks.

#include AES_CORE

#define AES_TURN_BLOCKS (AES_BATCH * GROUP_SIZE)

#define OPEN_AES_CORE(core, schedule)            \
  LOCAL_ARRAY uint core_memory[AES_LOCAL_WORDS]; \
  AesCore core;                                  \
  aes_open(&core, core_memory, schedule + schedule##_offset)

FUNCTION uint aes_run_length(ulong group, uint group_blocks, ulong blocks) {
  return (uint)min(blocks - group * group_blocks, (ulong)group_blocks);
}

// Blocks first, first + GROUP_SIZE and so on, of the `count` at `in`, through the cipher.
FUNCTION void aes_load_blocks(const AesCore* core, GLOBAL const uchar* in, uint first, uint count, bool inverse,
                              Quad* blocks) {
  const Quad none = {{0, 0, 0, 0}};
  FOR_EACH_BLOCK (b) blocks[b] = first + b * GROUP_SIZE < count ? load_quad(in + 16 * (first + b * GROUP_SIZE)) : none;
  if (first < count) aes_blocks(core, blocks, inverse);
}

FUNCTION void aes_store_blocks(const Quad* blocks, uint first, uint count, GLOBAL uchar* out) {
  FOR_EACH_BLOCK (b) {
    if (first + b * GROUP_SIZE < count) store_quad(out + 16 * (first + b * GROUP_SIZE), blocks[b]);
  }
}
