#pragma once

// Intel's primitives. cl/prelude/portable.cl says what each one does.

#include "cl/prelude/words.cl"

#ifdef HAS_SEALING
// The text must not be empty, or the compiler would skip the statement, and with it the copy of its operand.
FUNCTION Word sealed(Word x) {
  __asm__("// sealed" : "+rw"(x));
  return x;
}
#endif

#ifdef HAS_BYTE_DOT_PRODUCT
// Of cl_khr_integer_dot_product. The compiler has had it for longer than the driver has listed that.
uint __attribute__((overloadable)) dot_acc_sat(uchar4 a, uchar4 b, uint sum);

FUNCTION uint look_up_byte(LOCAL const uint* table, uint pitch, uint word, uint index) {
  return *local_word_at(dot_acc_sat(as_uchar4(word), as_uchar4(4 * pitch << 8 * index), local_address(table)));
}
#endif

#ifdef HAS_LANE_EXCHANGE
#define EXCHANGE_WORDS 1

FUNCTION uint exchange_lanes(LOCAL uint* room, uint value, uint source, uint width) {
  (void)room;
  return intel_sub_group_shuffle(value, get_sub_group_local_id() / width * width + source);
}
#endif
