#pragma once

// ECB, but for its decrypting kernel, which GCM's program can do without.

#include "cl/aes/runs.cl"

FUNCTION void aes_ecb(const AesCore* core, ulong group, uint group_blocks, ulong block_count, GLOBAL const uchar* in,
                      GLOBAL uchar* out, bool inverse) {
  const uint count = aes_run_length(group, group_blocks, block_count);
  const ulong start = 16 * group * group_blocks;
  NO_UNROLL
  for (uint first = local_index(); first < count; first += AES_TURN_BLOCKS) {
    Quad blocks[AES_BATCH];
    aes_load_blocks(core, in + start, first, count, inverse, blocks);
    aes_store_blocks(blocks, first, count, out + start);
  }
}

KERNEL void aes_ecb_encrypt(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                            ulong block_count, GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out,
                            ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  aes_ecb(&core, group_index(), group_blocks, block_count, in + in_offset, out + out_offset, false);
}
