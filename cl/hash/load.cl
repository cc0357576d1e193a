#pragma once

// How kernels read messages, in pieces of eight words.

#include "cl/prelude/kernel.cl"

FUNCTION void load_aligned_piece(GLOBAL const uchar* bytes, uint* words) {
  const Quad quad[2] = {load_aligned_quad(bytes), load_aligned_quad(bytes + 16)};
  UNROLL
  for (uint i = 0; i < 8; ++i) words[i] = quad[i / 4].word[i % 4];
}

// From a multiple of 8 bytes. Only the first `size`, also such a multiple, are read, and the others are zeros.
FUNCTION void load_pairs(GLOBAL const uchar* bytes, uint size, uint* words) {
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    const ulong pair = 8 * i < size ? ((GLOBAL const ulong*)bytes)[i] : 0;
    words[2 * i] = (uint)pair;
    words[2 * i + 1] = (uint)(pair >> 32);
  }
}

// The 32 bytes at `at`, which may be below zero, modulo 2^64. Those outside the first `size` read as zeros.
//
// Neighbouring items read far apart, so each load costs a whole cache access. Whatever the alignment, this takes three
// at most, and sorts the bytes out in registers.
FUNCTION void load_piece(GLOBAL const uchar* bytes, ulong size, ulong at, uint* words) {
  const uint skew = (uint)((size_t)bytes + at) % 16;
  at -= skew;
  Quad quad[3] = {{{0}}};
  if (size >= 48 && at <= size - 48) {
    quad[0] = load_aligned_quad(bytes + at);
    quad[1] = load_aligned_quad(bytes + at + 16);
    if (skew != 0) quad[2] = load_aligned_quad(bytes + at + 32);
  } else {
    NO_UNROLL
    for (uint i = 0; i < 48; ++i, ++at) {
      quad[0] = shift_byte_in(quad[0], quad[1].word[0]);
      quad[1] = shift_byte_in(quad[1], quad[2].word[0]);
      quad[2] = shift_byte_in(quad[2], at < size ? bytes[at] : 0);
    }
  }

  uint raw[12];
  UNROLL
  for (uint i = 0; i < 12; ++i) raw[i] = quad[i / 4].word[i % 4];
  if (skew != 0) {
    const uint by_two = 0 - (skew >> 3);
    const uint by_one = 0 - (skew >> 2 & 1);
    UNROLL
    for (uint i = 0; i < 10; ++i) raw[i] ^= by_two & (raw[i] ^ raw[i + 2]);
    UNROLL
    for (uint i = 0; i < 9; ++i) raw[i] ^= by_one & (raw[i] ^ raw[i + 1]);
    UNROLL
    for (uint i = 0; i < 8; ++i) raw[i] = funnel_right(raw[i + 1], raw[i], 8 * skew);
  }
  UNROLL
  for (uint i = 0; i < 8; ++i) words[i] = raw[i];
}
