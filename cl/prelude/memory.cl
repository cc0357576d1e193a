// Sixteen bytes of global memory at any alignment, as little-endian words. A misaligned uint4 access is a crash.

typedef struct {
  uint word[4];
} Quad;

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

FUNCTION uint load_word(GLOBAL const uchar* bytes) {
  if ((size_t)bytes % 4 == 0) return *(GLOBAL const uint*)bytes;
  return (uint)bytes[0] | (uint)bytes[1] << 8 | (uint)bytes[2] << 16 | (uint)bytes[3] << 24;
}

FUNCTION void store_word(GLOBAL uchar* bytes, uint word) {
  if ((size_t)bytes % 4 == 0) {
    *(GLOBAL uint*)bytes = word;
  } else {
    UNROLL
    for (uint i = 0; i < 4; ++i) bytes[i] = (uchar)(word >> 8 * i);
  }
}

FUNCTION Quad load_quad(GLOBAL const uchar* bytes) {
  if ((size_t)bytes % 16 == 0) return load_aligned_quad(bytes);
  const Quad quad = {{load_word(bytes), load_word(bytes + 4), load_word(bytes + 8), load_word(bytes + 12)}};
  return quad;
}

FUNCTION void store_quad(GLOBAL uchar* bytes, Quad quad) {
  if ((size_t)bytes % 16 == 0) {
    store_aligned_quad(bytes, quad);
  } else {
    UNROLL
    for (uint i = 0; i < 4; ++i) store_word(bytes + 4 * i, quad.word[i]);
  }
}
