#pragma once

// GATE(name, expression) defines name(a, b, c), a bitwise function of three words. Where the device has an instruction
// for any such function, it is that one instruction. Left alone, the compiler regroups a circuit and makes it longer.

#include "cl/prelude/prelude.cl"

#if defined(VARIANT_PTX) && defined(HAS_THREE_INPUT_LOGIC)
// Over these three bytes, the expression gives its own truth table.
#define GATE(name, expression)                                                        \
  FUNCTION Word name(Word x, Word y, Word z) {                                        \
    enum { a = 0xf0, b = 0xcc, c = 0xaa, table = (expression)&0xff };                 \
    asm("lop3.b32 %0, %0, %1, %2, %3;" : "+r"(x) : "r"(y), "r"(z), "n"((uint)table)); \
    return x;                                                                         \
  }
#else
#define GATE(name, expression) \
  FUNCTION Word name(Word a, Word b, Word c) { return expression; }
#endif

GATE(xor_or, a ^ (b | c))
GATE(xor_and_not, a ^ (b & ~c))
GATE(xnor_and_not, ~a ^ (b & ~c))
GATE(xnor_three, ~a ^ b ^ c)
GATE(choose_by_gate, c ^ (a & (b ^ c)))
