#pragma once

// The program of the modes that take whole blocks.

#include "cl/aes/cbc.cl"
#include "cl/aes/ecb.cl"

KERNEL void aes_ecb_decrypt(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                            ulong block_count, GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out,
                            ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  aes_ecb(&core, group_index(), group_blocks, block_count, in + in_offset, out + out_offset, true);
}
