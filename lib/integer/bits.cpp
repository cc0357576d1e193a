#include "lib/integer/bits.hpp"

#include "host/arithmetic.hpp"
#include "lib/integer/batch.hpp"
#include "lib/integer/checks.hpp"

namespace portakern::detail {
namespace {

// Bit 2 x + y of `table` is the operation's result for the bits x and y.
//
// A negative number is the inverse of one that is not. So the work is on such numbers alone, with a table that inverts
// the operands, and the result too if its endless leading bits are ones.
Integer combine(const Integer& a, const Integer& b, unsigned table) {
  const Device& device = common_device(a, b);
  const unsigned signs = (a.sign() < 0 ? 2U : 0U) | (b.sign() < 0 ? 1U : 0U);
  const unsigned is_negative = table >> signs & 1;
  unsigned inner_table = 0;
  for (unsigned bits = 1; bits < 4; ++bits) inner_table |= ((table >> (bits ^ signs) & 1) ^ is_negative) << bits;

  const Operand x = (a.sign() < 0 ? ~a : a).limbs();
  const Operand y = (b.sign() < 0 ? ~b : b).limbs();
  const bool longer_shows = (inner_table >> (x.size() > y.size() ? 2 : 1) & 1) != 0;
  const auto out =
      device.allocate<std::uint32_t>(longer_shows ? std::max(x.size(), y.size()) : std::min(x.size(), y.size()));
  combine_bits(device, x, y, inner_table, out);
  const Integer result = Integer::take(device, out, false);
  return is_negative != 0 ? ~result : result;
}

}  // namespace

Integer bitwise_and(const Integer& a, const Integer& b) { return combine(a, b, 0b1000); }
Integer bitwise_or(const Integer& a, const Integer& b) { return combine(a, b, 0b1110); }
Integer bitwise_xor(const Integer& a, const Integer& b) { return combine(a, b, 0b0110); }

std::uint64_t trailing_zeros(const Integer& a) { return (abs(a) ^ (abs(a) - 1)).bit_length() - 1; }

Integer low_part(const Integer& a, std::uint64_t bits) {
  const std::size_t count = divide_up(bits, 32);
  return count >= a.limbs().size() ? a : Integer::take(a.device(), a.limbs().first(count), a.sign() < 0);
}

}  // namespace portakern::detail
