#pragma once

// Numbers are signed, in digits of base B = 2^DIGIT_BITS that lie within about B / 2 of zero. A Column is a sum of
// their products. The file DIGITS defines both, and:
//
//   digit_of, value_of, twice, column_of     conversions
//   sealed_digit, sealed_reciprocal          as the prelude's `sealed`
//   small_column                             a column of up to 2 B as a digit
//   column_if                                the column, or zero
//   plus_column, plus_product                sums
//   move_carry                               leaves a digit's worth in a column, and adds the rest over B to the next
//   relieve                                  the same, faster, but it may leave up to 2^16 B
//   pack_, unpack_digit and _column          to and from DIGIT_WORDS and COLUMN_WORDS words
//   reciprocal_of                            of top + next / B, where `top` is from B / 2 to B
//   estimate_quotient                        a column of up to 1.25 B times that divisor, over it, to within 0.57

#include DIGITS

#define CARRY_SPACING 18

FUNCTION Column zero_column(void) { return column_of(digit_of(0)); }
