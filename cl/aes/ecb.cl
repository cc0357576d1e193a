// ECB. A group takes a run of `group_blocks` blocks, long enough to repay loading its table.

// `keys` is a copy, since Rusticl crashes on a kernel's parameter that a loop indexes.
FUNCTION void aes_ecb(ulong group, LOCAL const uint* table, AesRoundKeys keys, ulong blocks, uint group_blocks,
                      GLOBAL const uchar* in, GLOBAL uchar* out, bool inverse) {
  const ulong first = group * group_blocks;
  const uint count = (uint)min(blocks - first, (ulong)group_blocks);
  in += 16 * first;
  out += 16 * first;
  NO_UNROLL
  for (uint i = local_index(); i < count; i += GROUP_SIZE) {
    store_quad(out + 16 * i, aes_table_block(table, &keys, load_quad(in + 16 * i), inverse));
  }
}

KERNEL void aes_ecb_encrypt(ulong first_group, const AesRoundKeys keys, GLOBAL const uint* tables, ulong tables_offset,
                            ulong blocks, uint group_blocks, GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out,
                            ulong out_offset) {
  LOCAL_ARRAY uint table[AES_TABLE_WORDS];
  aes_load_table(tables + tables_offset, false, table);
  aes_ecb(group_index(), table, keys, blocks, group_blocks, in + in_offset, out + out_offset, false);
}

KERNEL void aes_ecb_decrypt(ulong first_group, const AesRoundKeys keys, GLOBAL const uint* tables, ulong tables_offset,
                            ulong blocks, uint group_blocks, GLOBAL const uchar* in, ulong in_offset, GLOBAL uchar* out,
                            ulong out_offset) {
  LOCAL_ARRAY uint table[AES_TABLE_WORDS];
  aes_load_table(tables + tables_offset, true, table);
  aes_ecb(group_index(), table, keys, blocks, group_blocks, in + in_offset, out + out_offset, true);
}
