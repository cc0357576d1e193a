#pragma once

#include "cl/prelude/one.cl"
#include "cl/sha256/core.cl"
#include "cl/user/types.cl"

// A state has 8 words, which in the end are the digest's, big-endian.
FUNCTION void pk_sha256_start(pk_uint32* state) {
  UNROLL
  for (uint i = 0; i < 8; ++i) state[i] = sha256_initial_state[i];
}

// A block has 16 big-endian words. The padding is the caller's.
FUNCTION void pk_sha256_compress(pk_uint32* state, const pk_uint32* block) {
  uint words[16];
  UNROLL
  for (uint i = 0; i < 16; ++i) words[i] = block[i];
  sha256_compress(state, words, sha256_all_vary, hidden_one());
}
