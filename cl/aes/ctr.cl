#pragma once

// CTR, with a 128-bit big-endian counter.

#include "cl/aes/keystream.cl"

KERNEL void aes_ctr(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                    ulong block_count, const AesCounter start, uint skip, ulong size, uint reads_in,
                    GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out, ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  const CounterText text = {in + in_offset, out + out_offset, size, skip, reads_in, ~0u};
  const ulong first = group_index() * group_blocks;
  aes_counter_mode(&core, &text, start, false, first + local_index(), min(first + group_blocks, block_count),
                   GROUP_SIZE);
}
