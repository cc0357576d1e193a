// Finds candidates among 55-byte messages that end in a big-endian nonce: those whose digest's first word is at most
// `limit`. The host applies the whole test.

// Each item tries `turns` times WORD_LANES consecutive nonces, a power of two up to 2^24 that divides `base`. So only
// word 13 changes in its loop, and the compiler hoists thirteen rounds and much of the schedule.
//
// Nonces base + skip to base + skip + count - 1 are wanted. found[0] counts their candidates, and the first `capacity`
// follow it, in any order, as distances from base + skip.
KERNEL void amoveo_candidates(ulong first_group, const Sha256Block message, ulong base, uint skip, uint count,
                              uint turns, uint limit, uint one, uint capacity, GLOBAL uint* found, ulong found_offset) {
  found += found_offset;
  const uint first = (uint)item_index() * turns * WORD_LANES;
  const ulong nonce = base + first;

  uint lanes[WORD_LANES];
  for (uint lane = 0; lane < WORD_LANES; ++lane) lanes[lane] = message.word[13] | ((uint)nonce + lane) << 8;
  Word last_word = word_from_lanes(lanes);

  NO_UNROLL
  for (uint turn = 0; turn < turns; ++turn, last_word += (uint)WORD_LANES << 8) {
    Word block[16];
    UNROLL
    for (uint i = 0; i < 13; ++i) block[i] = message.word[i];
    block[11] |= (uint)(nonce >> 56);
    block[12] |= (uint)(nonce >> 24);
    block[13] = last_word;
    block[14] = 0;
    block[15] = 55 * 8;
    Word state[8];
    sha256_start(state);
    sha256_compress(state, block, one);
    if (!any_lane_at_most(state[0], limit)) continue;

    word_to_lanes(state[0], lanes);
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      const uint distance = first + turn * WORD_LANES + lane - skip;
      if (lanes[lane] > limit || distance >= count) continue;
      const uint place = atomic_add_uint(found, 1u);
      if (place < capacity) found[1 + place] = distance;
    }
  }
}
