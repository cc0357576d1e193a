#pragma once

// Quads of global memory at any alignment. A misaligned uint4 access is a crash.

#include "cl/prelude/quad.cl"

FUNCTION Quad load_aligned_quad(GLOBAL const uchar* bytes) {
  const uint4 vector = *(GLOBAL const uint4*)bytes;
  const Quad quad = {{vector.x, vector.y, vector.z, vector.w}};
  return quad;
}

FUNCTION void store_aligned_quad(GLOBAL uchar* bytes, Quad quad) {
  uint4 vector;
  vector.x = quad.word[0];
  vector.y = quad.word[1];
  vector.z = quad.word[2];
  vector.w = quad.word[3];
  *(GLOBAL uint4*)bytes = vector;
}

// Sixteen bytes hold three aligned words. The `head` bytes before those and the rest behind them make a fourth.
FUNCTION uint edge_byte_place(uint byte, uint head) { return byte < head ? byte : byte + 12; }

FUNCTION Quad load_quad(GLOBAL const uchar* bytes) {
  if ((size_t)bytes % 16 == 0) return load_aligned_quad(bytes);
  const uint head = (0 - (uint)(size_t)bytes) % 4;
  GLOBAL const uint* words = (GLOBAL const uint*)(bytes + head);
  uint edge = 0;
  if (head == 0) {
    edge = words[3];
  } else {
    UNROLL
    for (uint i = 0; i < 4; ++i) edge |= (uint)bytes[edge_byte_place(i, head)] << 8 * i;
  }
  edge = funnel_right(edge, edge, 8 * head);
  const Quad quad = {{funnel_left(words[0], edge, 8 * head), funnel_left(words[1], words[0], 8 * head),
                      funnel_left(words[2], words[1], 8 * head), funnel_left(edge, words[2], 8 * head)}};
  return quad;
}

FUNCTION void store_quad(GLOBAL uchar* bytes, Quad quad) {
  if ((size_t)bytes % 16 == 0) {
    store_aligned_quad(bytes, quad);
    return;
  }
  const uint head = (0 - (uint)(size_t)bytes) % 4;
  UNROLL
  for (uint i = 0; i < 3; ++i)
    ((GLOBAL uint*)(bytes + head))[i] = funnel_right(quad.word[i + 1], quad.word[i], 8 * head);
  if (head == 0) {
    ((GLOBAL uint*)bytes)[3] = quad.word[3];
    return;
  }
  const uint edge = quad.word[3] ^ ((quad.word[0] ^ quad.word[3]) & ((1u << 8 * head) - 1));
  UNROLL
  for (uint i = 0; i < 4; ++i) bytes[edge_byte_place(i, head)] = (uchar)(edge >> 8 * i);
}

// A window is sixteen bytes at `at`, which may be below zero, modulo 2^64. Only those in the first `size` bytes are
// touched, and the others read as zeros.
FUNCTION bool is_whole_window(ulong at, ulong size) { return size >= 16 && at <= size - 16; }

FUNCTION Quad load_window(GLOBAL const uchar* bytes, ulong size, ulong at) {
  if (is_whole_window(at, size)) return load_quad(bytes + at);
  Quad quad = {{0, 0, 0, 0}};
  NO_UNROLL
  for (uint i = 0; i < 16; ++i, ++at) quad = shift_byte_in(quad, at < size ? bytes[at] : 0);
  return quad;
}

FUNCTION void store_window(GLOBAL uchar* bytes, ulong size, ulong at, Quad quad) {
  if (is_whole_window(at, size)) {
    store_quad(bytes + at, quad);
    return;
  }
  NO_UNROLL
  for (uint i = 0; i < 16; ++i, ++at, quad = shift_byte_in(quad, 0)) {
    if (at < size) bytes[at] = (uchar)quad.word[0];
  }
}

// The window at the start of a short string. One that is made of aligned words is taken by words.
FUNCTION bool is_head_of_words(GLOBAL const uchar* bytes, uint size) {
  const uint address = (uint)(size_t)bytes;
  return size >= 16 ? address % 4 == 0 && address % 16 != 0 : (address | size) % 4 == 0;
}

FUNCTION Quad load_head(GLOBAL const uchar* bytes, uint size) {
  if (!is_head_of_words(bytes, size)) return load_window(bytes, size, 0);
  Quad quad;
  UNROLL
  for (uint i = 0; i < 4; ++i) quad.word[i] = 4 * i < size ? ((GLOBAL const uint*)bytes)[i] : 0;
  return quad;
}

FUNCTION void store_head(GLOBAL uchar* bytes, uint size, Quad quad) {
  if (!is_head_of_words(bytes, size)) {
    store_window(bytes, size, 0, quad);
    return;
  }
  UNROLL
  for (uint i = 0; i < 4; ++i) {
    if (4 * i < size) ((GLOBAL uint*)bytes)[i] = quad.word[i];
  }
}
