#pragma once

// Digits of 37 bits, where doubles and the multiplier each have a fast pipe. cl/modular/digits.cl says what each
// function does.
//
// A column is summed twice: in a double, which rounds its low bits away, and modulo 2^32, which keeps just those.
// Together they are exact while the double is off by less than 2^31. A column gains at most 1.2 B^2 in a row, in two
// roundings, and is made small and exact once in each lane. So with L digits in a tile, it is off by less than
// 1.2 (L^2 + 5 L) B^2 / 2^53, which is 2^29.4 for 14.

#include "cl/modular/plan.cl"
#include "cl/prelude/doubles.cl"

#define DIGIT_BITS double_digit_bits
#define DIGIT_WORDS 2
#define COLUMN_WORDS 3

#define BASE 0x1p37
// Adding this rounds a number below 2^51 to an integer, which the sum's lowest bits then hold.
#define ROUNDER 0x1.8p52

// The compiler drops whichever form of a digit is not used.
typedef struct {
  double whole;
  ulong rounded;  // The bits of whole + ROUNDER.
} Digit;

typedef struct {
  double whole;
  uint low;
} Column;

FUNCTION Digit digit_from_rounded(ulong rounded) {
  const Digit digit = {double_of_bits(rounded) - ROUNDER, rounded};
  return digit;
}

FUNCTION Digit digit_of(slong value) { return digit_from_rounded(bits_of_double(ROUNDER) + value); }
FUNCTION Digit sealed_digit(Digit digit) { return digit; }
FUNCTION slong value_of(Digit digit) { return (slong)(digit.rounded - bits_of_double(ROUNDER)); }

FUNCTION Digit twice(Digit digit) {
  const Digit doubled = {2 * digit.whole, 2 * digit.rounded - bits_of_double(ROUNDER)};
  return doubled;
}

FUNCTION Column column_of(Digit digit) {
  const Column column = {digit.whole, (uint)digit.rounded};
  return column;
}

FUNCTION Digit small_column(Column column) {
  const double whole = column.whole + (int)(column.low - (uint)bits_of_double(column.whole + ROUNDER));
  // Taking the low word from the column leaves nothing more to compute for a product.
  const Digit digit = {whole, bits_of_double(whole + ROUNDER) >> 32 << 32 | column.low};
  return digit;
}

// A product is one instruction, and a choice of a double two.
FUNCTION Column column_if(bool holds, Column column) {
  const Column kept = {column.whole * (holds ? 1.0 : 0.0), holds ? column.low : 0};
  return kept;
}

FUNCTION Column plus_column(Column a, Column b) {
  const Column sum = {a.whole + b.whole, a.low + b.low};
  return sum;
}

FUNCTION Column plus_product(Column sum, Digit a, Digit b) {
  sum.whole = fma(a.whole, b.whole, sum.whole);
  sum.low += (uint)a.rounded * (uint)b.rounded;
  return sum;
}

// Leaves about `kept` times B.
FUNCTION void carry_beyond(double kept, Column* from, Column* to) {
  const Digit carry = digit_from_rounded(bits_of_double(fma(from->whole, 1 / BASE, ROUNDER - kept)));
  from->whole = fma(carry.whole, -BASE, from->whole);
  *to = plus_column(*to, column_of(carry));
}

FUNCTION void move_carry(Column* from, Column* to) { carry_beyond(0, from, to); }

// What stays is near ROUNDER, so its own lowest bits show its error. In a single lane, that need not be mended.
FUNCTION void relieve(Column* from, Column* to) {
  carry_beyond(ROUNDER / BASE, from, to);
  if (MOST_LANES > 1) from->whole += (int)(from->low - (uint)bits_of_double(from->whole));
}

FUNCTION void pack_digit(Digit digit, uint* words) {
  words[0] = (uint)digit.rounded;
  words[1] = (uint)(digit.rounded >> 32);
}

FUNCTION Digit unpack_digit(const uint* words) { return digit_from_rounded((ulong)words[1] << 32 | words[0]); }

FUNCTION void pack_column(Column column, uint* words) {
  words[0] = (uint)bits_of_double(column.whole);
  words[1] = (uint)(bits_of_double(column.whole) >> 32);
  words[2] = column.low;
}

FUNCTION Column unpack_column(const uint* words) {
  const Column column = {double_of_bits((ulong)words[1] << 32 | words[0]), words[2]};
  return column;
}

typedef double Reciprocal;

FUNCTION Reciprocal reciprocal_of(Digit top, Digit next) { return 1 / fma(next.whole, 1 / BASE, top.whole); }
FUNCTION Reciprocal sealed_reciprocal(Reciprocal reciprocal) { return reciprocal; }

FUNCTION Digit estimate_quotient(Column top, Reciprocal reciprocal) {
  return digit_from_rounded(bits_of_double(fma(top.whole, reciprocal, ROUNDER)));
}
