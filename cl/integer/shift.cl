// Limb i of the result is the 32 bits of `a` that start `bits` into its limb i + skip. A left shift has a negative
// `skip`, whose indices wrap to beyond any number's end and so read as zero.
KERNEL void limbs_shift(ulong first_group, uint a_count, GLOBAL const uint* a, ulong a_offset, uint skip, uint bits,
                        uint group_limbs, uint count, GLOBAL uint* result, ulong result_offset) {
  a += a_offset;
  const uint first = (uint)group_index() * group_limbs;
  const uint end = min(first + group_limbs, count);
  for (uint index = first + 4 * local_index(); index < end; index += 4 * GROUP_SIZE) {
    uint source[5];
    UNROLL
    for (uint i = 0; i < 5; ++i) source[i] = load_limb(a, a_count, index + skip + i);
    Quad shifted;
    UNROLL
    for (uint i = 0; i < 4; ++i) shifted.word[i] = (uint)(((ulong)source[i + 1] << 32 | source[i]) >> bits);
    store_limbs(result + result_offset, count, index, shifted);
  }
}
