#pragma once

// Digits of 29 bits, whose products are summed in 64 bits. That needs no carry flag, and is one instruction on most
// devices. cl/modular/digits.cl says what each function does.
//
// A row adds at most 1.2 B^2 to a column, and each column gives up its carry every CARRY_SPACING rows. So it stays
// below 24 B^2, where 32 B^2 fit.

#include "cl/modular/plan.cl"

#define DIGIT_BITS integer_digit_bits
#define DIGIT_WORDS 1
#define COLUMN_WORDS 2

typedef int Digit;
typedef slong Column;

FUNCTION Digit digit_of(slong value) { return (int)value; }
// Or a compiler widens the digit outside a loop, and forgets inside that one product will do.
FUNCTION Digit sealed_digit(Digit digit) { return (int)sealed((uint)digit); }
FUNCTION slong value_of(Digit digit) { return digit; }
FUNCTION Digit twice(Digit digit) { return 2 * digit; }
FUNCTION Column column_of(Digit digit) { return digit; }
FUNCTION Digit small_column(Column column) { return (int)column; }

FUNCTION Column column_if(bool holds, Column column) { return holds ? column : 0; }
FUNCTION Column plus_column(Column a, Column b) { return a + b; }
FUNCTION Column plus_product(Column sum, Digit a, Digit b) { return add_signed_product(sum, a, b); }

// The residue modulo B that is nearest to zero.
FUNCTION Digit lowest_digit(uint bits) { return (int)(bits << (32 - DIGIT_BITS)) >> (32 - DIGIT_BITS); }

FUNCTION void move_carry(Column* from, Column* to) {
  *to += (*from + (1 << (DIGIT_BITS - 1))) >> DIGIT_BITS;
  *from = lowest_digit((uint)*from);
}

FUNCTION void relieve(Column* from, Column* to) {
  *to += *from >> DIGIT_BITS;
  *from &= (1 << DIGIT_BITS) - 1;
}

FUNCTION void pack_digit(Digit digit, uint* words) { words[0] = (uint)digit; }
FUNCTION Digit unpack_digit(const uint* words) { return (int)words[0]; }

FUNCTION void pack_column(Column column, uint* words) {
  words[0] = (uint)column;
  words[1] = (uint)((ulong)column >> 32);
}
FUNCTION Column unpack_column(const uint* words) { return (slong)((ulong)words[1] << 32 | words[0]); }

// 2^58 over the divisor, and six bits behind the point: a quotient's 30 bits and their guard do not fit one word.
typedef struct {
  int whole;
  uint fraction;
} Reciprocal;

FUNCTION Reciprocal reciprocal_of(Digit top, Digit next) {
  const ulong divisor = ((ulong)(slong)top << DIGIT_BITS) + (ulong)(slong)next;
  ulong rest = (ulong)1 << 56;
  ulong quotient = 0;
  NO_UNROLL
  for (uint bit = 0; bit < 37; ++bit) {
    rest *= 2;
    const ulong fits = rest >= divisor ? 1 : 0;
    rest -= divisor & (0 - fits);
    quotient = 2 * quotient + fits;
  }
  const Reciprocal reciprocal = {(int)(quotient >> 6), (uint)quotient & 63};
  return reciprocal;
}

FUNCTION Reciprocal sealed_reciprocal(Reciprocal reciprocal) {
  reciprocal.whole = sealed_digit(reciprocal.whole);
  return reciprocal;
}

// Each factor is cut six bits behind its word, which makes an error of 1/64 and 1.25/64.
FUNCTION Digit estimate_quotient(Column top, Reciprocal reciprocal) {
  const int whole = (int)(top >> 28);
  const uint fraction = (uint)top >> 22 & 63;
  const uint crossed = fraction * (uint)(reciprocal.whole >> 7) + reciprocal.fraction * (uint)(whole >> 7) + (1u << 28);
  return (int)(add_signed_product(2 * (slong)(int)crossed, whole, reciprocal.whole) >> 30);
}
