#pragma once

// The padding of any hash, in pieces of eight words.

#include HASH

// Between a little-endian word of the message or the digest, and the hash's own.
FUNCTION uint hash_word_order(uint word) { return hash_is_big_endian != 0 ? reverse_bytes(word) : word; }

FUNCTION ulong hash_block_count(const HashSetup* setup, ulong bits) {
  return (bits / 8 + hash_length_bytes) / hash_block_bytes(setup) + 1;
}

// `words` holds the little-endian words at piece `piece` of block `block` of a message, with anything past its end.
// They become the words that the hash absorbs.
FUNCTION void hash_pad_piece(const HashSetup* setup, uint* words, uint piece, ulong block, ulong blocks, ulong bits) {
  const uint room = 8 * min(32u, hash_block_bytes(setup) - 32 * piece);
  const ulong at = 8 * (block * hash_block_bytes(setup) + 32 * piece);
  if (room < 256 || at + 256 > bits) {
    const uint kept = at < bits ? (uint)min(bits - at, (ulong)room) : 0;
    const uint keep = reverse_bytes(~(~0u >> kept % 32));
    const uint marker = at <= bits && kept < room ? reverse_bytes(0x80000000u >> kept % 32) : 0;
    UNROLL
    for (uint i = 0; i < 8; ++i) words[i] = i < kept / 32 ? words[i] : i == kept / 32 ? (words[i] & keep) | marker : 0;
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    words[i] = hash_word_order(words[i]);
    if (block + 1 == blocks) words[i] |= hash_closing_word(8 * piece + i, bits + 8 * (ulong)setup->hashed_bytes);
  }
}
