#pragma once

// How every engine makes a hash's blocks of a message's bytes, in pieces of eight words.

#include HASH

// Between a little-endian word of the message or the digest, and the hash's own.
FUNCTION uint hash_word_order(uint word) { return hash_is_big_endian != 0 ? reverse_bytes(word) : word; }

FUNCTION ulong hash_block_count(const HashSetup* setup, ulong bits) {
  return count_blocks(bits, hash_padding_bits(setup), hash_block_bytes(setup));
}

FUNCTION HashEnd hash_end_at(const HashSetup* setup, ulong block, bool is_last, ulong bits) {
  const uint block_bits = 8 * hash_block_bytes(setup);
  const ulong left = bits - block * block_bits;  // It wraps after the message's end.
  const uint place = left < block_bits ? (uint)left : ~0u;
  const HashEnd end = {bits, left <= bits ? min(place, block_bits) : 0, place, is_last};
  return end;
}

// For lanes whose messages have one length.
FUNCTION HashBlock hash_block_at(ulong number, HashEnd end, ulong varying) {
  const HashBlock block = {number, (Word)end.held, (Word)(end.is_last ? ~0u : 0), varying};
  return block;
}

// `words` holds the little-endian words at piece `piece` of a block of a message, with anything past its end.
// They become the words that the hash absorbs.
FUNCTION void hash_pad_piece(const HashSetup* setup, uint* words, uint piece, HashEnd end) {
  UNROLL
  for (uint i = 0; i < 8; ++i) words[i] = hash_word_order(words[i]);
  if (end.held >= 256 * (piece + 1)) return;

  const uint kept = end.held - min(end.held, 256 * piece);
  const uint high_bits = ~(~0u >> kept % 32);
  const uint keep = hash_is_big_endian != 0 ? high_bits : reverse_bytes(high_bits);
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    words[i] &= i < kept / 32 ? ~0u : i == kept / 32 ? keep : 0;
    words[i] |= hash_padding_word(setup, end, 8 * piece + i);
  }
}
