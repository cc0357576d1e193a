#pragma once

#include "cl/blake3/core.cl"
#include "cl/prelude/one.cl"
#include "cl/user/types.cl"

enum {
  PK_BLAKE3_CHUNK_START = blake3_chunk_start,
  PK_BLAKE3_CHUNK_END = blake3_chunk_end,
  PK_BLAKE3_PARENT = blake3_parent,
  PK_BLAKE3_ROOT = blake3_root,
  PK_BLAKE3_KEYED_HASH = blake3_keyed_hash,
  PK_BLAKE3_DERIVE_KEY_CONTEXT = blake3_derive_key_context,
  PK_BLAKE3_DERIVE_KEY_MATERIAL = blake3_derive_key_material
};

// The 8 words of a first chaining value, where there is no key.
FUNCTION void pk_blake3_start(pk_uint32* chain) {
  UNROLL
  for (uint i = 0; i < 8; ++i) chain[i] = blake3_iv(i);
}

// A block has 16 little-endian words, of which `length` bytes count and the rest are zeros. Of the 16 words of
// `output`, which may be `chain`, the first 8 are the next chaining value or the digest.
FUNCTION void pk_blake3_compress(const pk_uint32* chain, const pk_uint32* block, pk_uint64 counter, pk_uint32 length,
                                 pk_uint32 flags, pk_uint32* output) {
  uint input[blake3_input_words];
  UNROLL
  for (uint i = 0; i < 8; ++i) input[i] = chain[i];
  UNROLL
  for (uint i = 0; i < 16; ++i) input[blake3_block_at + i] = block[i];
  blake3_set_counter(input, counter);
  input[blake3_length_at] = length;
  input[blake3_flags_at] = flags;
  blake3_compress(input, output, hidden_one());
}
