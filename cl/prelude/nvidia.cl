#pragma once

// NVIDIA's primitives, in PTX. cl/prelude/portable.cl says what each one does.

#include "cl/prelude/words.cl"

#ifdef HAS_THREE_INPUT_LOGIC
// Left alone, the compiler regroups a circuit and makes it longer.
FUNCTION Word xor_three(Word a, Word b, Word c) {
  asm("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

FUNCTION Word xor_and(Word a, Word b, Word c) {
  asm("lop3.b32 %0, %0, %1, %2, 0x78;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}
#endif

#ifdef HAS_BYTE_PERMUTE
FUNCTION uint reverse_bytes(uint x) {
  asm("prmt.b32 %0, %0, 0, 0x0123;" : "+r"(x));
  return x;
}

FUNCTION uint big_endian_word_at(uint first, uint second, uint skew) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(first) : "r"(second), "r"(0x0123 + 0x1111 * skew));
  return first;
}

FUNCTION void exchange_bytes(Word* a, Word* b, uint bytes) {
  const Word x = *a;
  const Word y = *b;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(*a) : "r"(x), "r"(y), "r"(bytes == 1 ? 0x6240 : 0x5410));
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(*b) : "r"(x), "r"(y), "r"(bytes == 1 ? 0x7351 : 0x7632));
}
#endif

#ifdef HAS_BYTE_DOT_PRODUCT
FUNCTION uint look_up_byte(LOCAL const uint* table, uint pitch, uint word, uint index) {
  uint address;  // One instruction, in the multiply pipe.
  asm("dp4a.u32.u32 %0, %1, %2, %3;"
      : "=r"(address)
      : "r"(word), "r"(4 * pitch << 8 * index), "r"(local_address(table)));
  return *local_word_at(address);
}
#endif

#ifdef HAS_IDLE_MULTIPLIER
// As plain code, the compiler would factor `one` out of a run of these.
FUNCTION Word add_on_idle_pipe(Word a, Word b, uint one) {
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(b) : "r"(a), "r"(one));
  return b;
}

// A constant that the compiler sees makes it move `one` out of its uniform register for all such additions, which
// slows a double hash by a fifth.
FUNCTION uint addend_for_idle_pipe(uint value, uint one) { return value + (one - 1); }
#endif

#ifdef HAS_CARRY_FLAG
FUNCTION void add_product(Triple* sum, uint a, uint b) {
  asm("mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
      : "+r"(sum->low), "+r"(sum->middle), "+r"(sum->high)
      : "r"(a), "r"(b));
}

// This becomes one instruction. The assembler would split mad.wide into a product and two additions.
FUNCTION slong add_signed_product(slong sum, int a, int b) {
  uint low = (uint)sum;
  uint high = (uint)((ulong)sum >> 32);
  asm("mad.lo.cc.s32 %0, %2, %3, %0; madc.hi.s32 %1, %2, %3, %1;" : "+r"(low), "+r"(high) : "r"(a), "r"(b));
  return (slong)((ulong)high << 32 | low);
}
#endif

#ifdef HAS_LANE_EXCHANGE
#define EXCHANGE_WORDS 1

FUNCTION uint exchange_lanes(LOCAL uint* room, uint value, uint source, uint width) {
  (void)room;
  // The third operand holds the mask of a team's number within the warp, above the highest lane.
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, %2, 0xffffffff;"
               : "+r"(value)
               : "r"(source), "r"((32 - width) << 8 | 31));
  return value;
}
#endif
