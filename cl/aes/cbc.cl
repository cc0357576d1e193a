#pragma once

// CBC decryption, also in place, where a block must not be overwritten before its successor has read it.

#include "cl/aes/runs.cl"

// Saves the block before each group's run.
KERNEL void aes_cbc_save_links(ulong first_group, const Quad iv, uint group_blocks, ulong groups,
                               GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* links, ulong links_offset) {
  const ulong group = item_index();
  if (group >= groups) return;
  store_quad(links + links_offset + 16 * group,
             group == 0 ? iv : load_quad(in + in_offset + 16 * (group * group_blocks - 1)));
}

// The turns go backwards, so that each reads only its own blocks and those of later turns.
KERNEL void aes_cbc_decrypt(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                            ulong block_count, GLOBAL const uchar* links, ulong links_offset, GLOBAL const uchar* in,
                            ulong in_offset, GLOBAL uchar* out, ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  const uint count = aes_run_length(group_index(), group_blocks, block_count);
  in += in_offset + 16 * group_index() * group_blocks;
  out += out_offset + 16 * group_index() * group_blocks;
  GLOBAL const uchar* link = links + links_offset + 16 * group_index();
  NO_UNROLL
  for (uint turns = (count + AES_TURN_BLOCKS - 1) / AES_TURN_BLOCKS; turns > 0; --turns) {
    const uint first = (turns - 1) * AES_TURN_BLOCKS + local_index();
    Quad blocks[AES_BATCH];
    aes_load_blocks(&core, in, first, count, true, blocks);
    FOR_EACH_BLOCK (b) {
      const uint i = first + b * GROUP_SIZE;
      if (i < count) blocks[b] = xor_quads(blocks[b], load_quad(i == 0 ? link : in + 16 * (i - 1)));
    }
    group_barrier();
    aes_store_blocks(blocks, first, count, out);
  }
}
