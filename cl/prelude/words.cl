// Primitives on words. A Word is one uint for each of the WORD_LANES problems that a work-item solves at once.

#if WORD_LANES == 1
typedef uint Word;
FUNCTION Word word_from_lanes(const uint* lanes) { return lanes[0]; }
FUNCTION void word_to_lanes(Word word, uint* lanes) { lanes[0] = word; }
FUNCTION bool any_lane_at_most(Word word, uint limit) { return word <= limit; }
#else
FUNCTION bool any_lane_at_most(Word word, uint limit) { return any(word <= limit); }
#endif

FUNCTION Word rotate_left(Word x, uint bits) {
#ifdef __OPENCL_VERSION__
  return rotate(x, (Word)bits);
#else
  return x << (bits & 31) | x >> ((32 - bits) & 31);
#endif
}

FUNCTION Word rotate_right(Word x, uint bits) { return rotate_left(x, 32 - bits); }

// Bits of `a` where `mask` is set, and of `b` elsewhere.
FUNCTION Word choose_bits(Word mask, Word a, Word b) { return b ^ (mask & (a ^ b)); }

// One instruction each, where there is three-input logic. Left alone, NVIDIA's compiler regroups a circuit and makes it
// longer.
FUNCTION Word xor_three(Word a, Word b, Word c) {
#if INLINE_PTX
  asm("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a ^ b ^ c;
#endif
}

FUNCTION Word xor_and(Word a, Word b, Word c) {
#if INLINE_PTX
  asm("lop3.b32 %0, %0, %1, %2, 0x78;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a ^ (b & c);
#endif
}

// Swaps the high `bits` bits of each field of `a` with the low ones of `b`: a step of a transposition. A field has
// twice `bits` bits, which is a power of two.
FUNCTION void exchange_bits(Word* a, Word* b, uint bits) {
  const Word x = *a;
  const Word y = *b;
#if INLINE_PTX
  if (bits >= 8) {
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(*a) : "r"(x), "r"(y), "r"(bits == 8 ? 0x6240 : 0x5410));
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(*b) : "r"(x), "r"(y), "r"(bits == 8 ? 0x7351 : 0x7632));
    return;
  }
#endif
  const uint low = ~0u / ((1u << bits) + 1);
  *a = choose_bits(low, x, y << bits);
  *b = choose_bits(low, x >> bits, y);
}

FUNCTION uint reverse_bytes(uint x) {
#if INLINE_PTX
  asm("prmt.b32 %0, %0, 0, 0x0123;" : "+r"(x));
  return x;
#else
  return x << 24 | (x & 0xff00u) << 8 | (x >> 8 & 0xff00u) | x >> 24;
#endif
}

FUNCTION Word reverse_lane_bytes(Word x) {
#if WORD_LANES == 1
  return reverse_bytes(x);
#else
  return choose_bits(0x00ff00ffu, rotate_left(x, 8), rotate_right(x, 8));
#endif
}

// The high and the low word of a pair that is shifted by fewer than 32 bits.
FUNCTION uint funnel_left(uint high, uint low, uint bits) {
  return (uint)(((ulong)high << 32 | low) << (bits & 31) >> 32);
}
FUNCTION uint funnel_right(uint high, uint low, uint bits) { return (uint)(((ulong)high << 32 | low) >> (bits & 31)); }

// a + b, for a kernel whose rotates and logic fill the integer pipe. `one` is a kernel argument that holds 1.
FUNCTION Word add_on_idle_pipe(Word a, Word b, uint one) {
#if INLINE_PTX
  // NVIDIA multiplies in a pipe of its own. As plain code, the compiler would factor `one` out of a run of these.
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(b) : "r"(a), "r"(one));
  return b;
#else
  (void)one;
  return a + b;
#endif
}
