#pragma once

// How every engine makes a hash's blocks of a message's bytes, in pieces of eight words.

#include HASH

// Between a little-endian word of the message or the digest, and the hash's own.
FUNCTION uint hash_word_order(uint word) { return hash_is_big_endian != 0 ? reverse_bytes(word) : word; }

FUNCTION ulong hash_block_count(const HashSetup* setup, ulong bits) {
  return count_blocks(bits, hash_padding_bits(setup), hash_block_bytes(setup));
}

// For lanes whose messages have one length.
FUNCTION HashBlock hash_block_at(const HashSetup* setup, ulong number, bool is_last, ulong bits, ulong varying) {
  const HashBlock block = {number, (Word)bits_in_block(bits, number, hash_block_bytes(setup)),
                           (Word)(is_last ? ~0u : 0), varying};
  return block;
}

// `words` holds the little-endian words at piece `piece` of block `block` of a message, with anything past its end.
// They become the words that the hash absorbs.
FUNCTION void hash_pad_piece(const HashSetup* setup, uint* words, uint piece, ulong block, ulong blocks, ulong bits) {
  UNROLL
  for (uint i = 0; i < 8; ++i) words[i] = hash_word_order(words[i]);
  const uint room = 8 * min(32u, hash_block_bytes(setup) - 32 * piece);
  const ulong start = 8 * block * hash_block_bytes(setup);
  const ulong at = start + 256 * piece;
  if (room == 256 && at + 256 <= bits) return;

  const uint kept = at < bits ? (uint)min(bits - at, (ulong)room) : 0;
  const uint high_bits = ~(~0u >> kept % 32);
  const uint keep = hash_is_big_endian != 0 ? high_bits : reverse_bytes(high_bits);
  const HashEnd end = {bits, bits - start < 8 * hash_block_bytes(setup) ? (uint)(bits - start) : ~0u,
                       block + 1 == blocks};
  UNROLL
  for (uint i = 0; i < 8; ++i) {
    words[i] &= i < kept / 32 ? ~0u : i == kept / 32 ? keep : 0;
    words[i] |= hash_padding_word(setup, end, 8 * piece + i);
  }
}
