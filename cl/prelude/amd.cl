#pragma once

// AMD's primitives. cl/prelude/portable.cl says what each one does. No instruction is written in assembly, whose
// hazards the compiler would not see.

#include "cl/prelude/words.cl"
#include "cl/prelude/words64.cl"

#ifdef HAS_SEALING
FUNCTION Word sealed(Word x) {
  __asm__("" : "+v"(x));
  return x;
}
#endif

#ifdef HAS_THREE_INPUT_LOGIC
FUNCTION Word xor_three(Word a, Word b, Word c) { return sealed(a ^ b ^ c); }
FUNCTION Word xor_and(Word a, Word b, Word c) { return a ^ (b & c); }
#endif

#ifdef HAS_BYTE_PERMUTE
FUNCTION uint reverse_bytes(uint x) { return __builtin_bswap32(x); }

// A selector's bytes count the second operand's bytes from 0, and the first one's from 4.
FUNCTION uint big_endian_word_at(uint first, uint second, uint skew) {
  return __builtin_amdgcn_perm(second, first, 0x00010203 + 0x01010101 * skew);
}

FUNCTION void exchange_bytes(Word* a, Word* b, uint bytes) {
  const Word x = *a;
  const Word y = *b;
  *a = __builtin_amdgcn_perm(y, x, bytes == 1 ? 0x06020400 : 0x05040100);
  *b = __builtin_amdgcn_perm(y, x, bytes == 1 ? 0x07030501 : 0x07060302);
}
#endif

#ifdef HAS_ALIGN_BITS
// Two instructions, where the compiler would take three with slower shifts. They count bits modulo 32.
FUNCTION Word64 rotate_right_64(Word64 x, uint bits) {
  const Word high = bits < 32 ? high_word(x) : low_word(x);
  const Word low = bits < 32 ? low_word(x) : high_word(x);
  return as_ulong((uint2)(__builtin_amdgcn_alignbit(high, low, bits), __builtin_amdgcn_alignbit(low, high, bits)));
}
#endif

#ifdef HAS_BYTE_DOT_PRODUCT
FUNCTION uint look_up_byte(LOCAL const uint* table, uint pitch, uint word, uint index) {
  return *local_word_at(__builtin_amdgcn_udot4(word, 4 * pitch << 8 * index, local_address(table), false));
}
#endif

#ifdef HAS_LANE_EXCHANGE
#define EXCHANGE_WORDS 1

FUNCTION uint exchange_lanes(LOCAL uint* room, uint value, uint source, uint width) {
  (void)room;
  const uint lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  return __builtin_amdgcn_ds_bpermute(4 * (lane / width * width + source), value);
}
#endif
