#pragma once

#include "cl/hash/engine.cl"
#include "cl/hash/jobs.cl"

FUNCTION void store_digests(const Hash* hash, uint digest_bytes, const HashJob* job, GLOBAL uchar* digests) {
  UNROLL
  for (uint q = 0; q < hash_digest_words / 4; ++q) {
    if (16 * q >= digest_bytes) continue;
    uint lanes[4][WORD_LANES];
    UNROLL
    for (uint i = 0; i < 4; ++i) word_to_lanes(hash_digest_word(hash, 4 * q + i), lanes[i]);
    NO_UNROLL
    for (uint lane = 0; lane < WORD_LANES; ++lane) {
      if (job[lane].index == NO_MESSAGE) continue;
      const Quad quad = {{hash_word_order(lanes[0][lane]), hash_word_order(lanes[1][lane]),
                          hash_word_order(lanes[2][lane]), hash_word_order(lanes[3][lane])}};
      store_window(digests + job[lane].index * digest_bytes, digest_bytes, 16 * q, quad);
    }
  }
}
