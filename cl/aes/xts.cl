#pragma once

// XTS, after IEEE 1619. A tweak is a little-endian polynomial modulo x^128 + x^7 + x^2 + x + 1.

#include "cl/aes/runs.cl"

// Times x^bits, for fewer than 32 bits.
FUNCTION Quad xts_shift(Quad t, uint bits) {
  const uint over = funnel_left(0, t.word[3], bits);
  const Quad shifted = {{t.word[0] << bits ^ over ^ over << 1 ^ over << 2 ^ over << 7,
                         funnel_left(t.word[1], t.word[0], bits) ^ over >> 30 ^ over >> 25,
                         funnel_left(t.word[2], t.word[1], bits), funnel_left(t.word[3], t.word[2], bits)}};
  return shifted;
}

// Stores the tweak of each run of each sector. The schedule is that of the second key.
KERNEL void aes_xts_tweaks(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                           ulong sector_count, ulong first_sector, ulong sector_step, uint runs, GLOBAL uchar* tweaks,
                           ulong tweaks_offset) {
  OPEN_AES_CORE(core, schedule);
  const uint count = aes_run_length(group_index(), group_blocks, sector_count);
  const ulong start = group_index() * group_blocks;
  NO_UNROLL
  for (uint first = local_index(); first < count; first += AES_TURN_BLOCKS) {
    Quad blocks[AES_BATCH];
    FOR_EACH_BLOCK (b) {
      const ulong number = first_sector + (start + first + b * GROUP_SIZE) * sector_step;
      const Quad block = {{(uint)number, (uint)(number >> 32), 0, 0}};
      blocks[b] = block;
    }
    aes_blocks(&core, blocks, false);
    FOR_EACH_BLOCK (b) {
      NO_UNROLL
      for (uint run = 0; run < runs && first + b * GROUP_SIZE < count; ++run) {
        store_aligned_quad(tweaks + tweaks_offset + 16 * (run * sector_count + start + first + b * GROUP_SIZE),
                           blocks[b]);
        blocks[b] = xts_shift(xts_shift(blocks[b], XTS_RUN_BLOCKS / 2), XTS_RUN_BLOCKS / 2);
      }
    }
  }
}

// The tweak of the launch's block `index`, and where that block lies.
FUNCTION Quad xts_find_block(XtsPlan plan, GLOBAL const uchar* tweaks, uint index, uint* place) {
  const uint sector = index / plan.blocks;
  const uint counted = index - sector * plan.blocks;
  const uint power = plan.first_block + counted + (counted + 1 == plan.blocks ? plan.last_takes_next_tweak : 0);
  *place = sector * plan.sector_size + 16 * (plan.first_block + counted);
  return xts_shift(load_aligned_quad(tweaks + 16 * (power / XTS_RUN_BLOCKS * plan.sectors + sector)),
                   power % XTS_RUN_BLOCKS);
}

// The sectors of a launch have fewer than 2^32 bytes.
FUNCTION void aes_xts(const AesCore* core, XtsPlan plan, uint start, uint count, GLOBAL const uchar* tweaks,
                      GLOBAL const uchar* in, GLOBAL uchar* out, bool inverse) {
  NO_UNROLL
  for (uint first = local_index(); first < count; first += AES_TURN_BLOCKS) {
    Quad blocks[AES_BATCH] = {{{0}}};
    uint place;
    FOR_EACH_BLOCK (b) {
      if (b > 0 && first + b * GROUP_SIZE >= count) continue;
      const Quad tweak = xts_find_block(plan, tweaks, start + first + b * GROUP_SIZE, &place);
      blocks[b] = xor_quads(load_quad(in + place), tweak);
    }
    aes_blocks(core, blocks, inverse);
    FOR_EACH_BLOCK (b) {
      if (b > 0 && first + b * GROUP_SIZE >= count) continue;
      const Quad tweak = xts_find_block(plan, tweaks, start + first + b * GROUP_SIZE, &place);
      store_quad(out + place, xor_quads(blocks[b], tweak));
    }
  }
}

KERNEL void aes_xts_encrypt(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                            ulong block_count, const XtsPlan plan, GLOBAL const uchar* tweaks, ulong tweaks_offset,
                            GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out, ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  aes_xts(&core, plan, (uint)group_index() * group_blocks, aes_run_length(group_index(), group_blocks, block_count),
          tweaks + tweaks_offset, in + in_offset, out + out_offset, false);
}

KERNEL void aes_xts_decrypt(ulong first_group, GLOBAL const uint* schedule, ulong schedule_offset, uint group_blocks,
                            ulong block_count, const XtsPlan plan, GLOBAL const uchar* tweaks, ulong tweaks_offset,
                            GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out, ulong out_offset) {
  OPEN_AES_CORE(core, schedule);
  aes_xts(&core, plan, (uint)group_index() * group_blocks, aes_run_length(group_index(), group_blocks, block_count),
          tweaks + tweaks_offset, in + in_offset, out + out_offset, true);
}

// Ciphertext stealing, between two passes over a sector's last whole block: that block's first bytes become the tail,
// and the input's tail takes their place.
KERNEL void aes_xts_steal(ulong first_group, uint sectors, uint sector_size, GLOBAL const uchar* in, ulong in_offset,
                          GLOBAL uchar* out, ulong out_offset) {
  if (item_index() >= sectors) return;
  const ulong end = (item_index() + 1) * sector_size;
  for (ulong at = end - sector_size % 16; at < end; ++at) {
    const uchar incoming = in[in_offset + at];
    out[out_offset + at] = out[out_offset + at - 16];
    out[out_offset + at - 16] = incoming;
  }
}
