// Integer's operations that rest on multiplication.

#include <bit>

#include <portakern/integer.hpp>

#include "lib/integer/checks.hpp"
#include "lib/integer/multiply.hpp"
#include "lib/integer/newton.hpp"

namespace portakern {

using namespace detail;

namespace {

[[noreturn]] void refuse_estimate(const Device& device) {
  throw DeviceFailed(device.info().name + " gave an estimate that cannot be right; check its clocks and its driver");
}

Division divide_magnitudes(const Integer& a, const Integer& b) {
  const Device& device = a.device();
  if (a < b) return {Integer(device), a};
  const QuotientEstimate estimate = estimate_quotient(device, a.limbs(), b.limbs());
  Division result{Integer::take(device, estimate.quotient, false), Integer::take(device, estimate.remainder, false)};
  if (result.remainder < b) return result;
  result = {result.quotient + 1, result.remainder - b};
  if (result.remainder >= b) refuse_estimate(device);
  return result;
}

}  // namespace

Integer operator*(const Integer& a, const Integer& b) {
  const Device& device = common_device(a, b);
  if (a.sign() == 0 || b.sign() == 0) return Integer(device);
  const std::size_t limbs = a.limbs_.size() + b.limbs_.size();
  check_integer_fits(device, 32.0 * static_cast<double>(limbs));
  return Integer::take(device, product(device, a.limbs_, b.limbs_, limbs), a.sign() != b.sign());
}

Division divide(const Integer& a, const Integer& b) {
  common_device(a, b);
  if (b.sign() == 0) throw BadArgument("division by zero");
  const Division result = divide_magnitudes(abs(a), abs(b));
  return {a.sign() == b.sign() ? result.quotient : -result.quotient,
          a.sign() < 0 ? -result.remainder : result.remainder};
}

Division floor_divide(const Integer& a, const Integer& b) {
  Division result = divide(a, b);
  if (result.remainder.sign() != -b.sign()) return result;
  return {result.quotient - 1, result.remainder + b};
}

Integer sqrt(const Integer& a) {
  if (a.sign() < 0) throw BadArgument("a negative number has no square root");
  if (a.sign() == 0) return a;
  const Device& device = a.device();
  const Operand root = estimate_root(device, a.limbs(), a.bit_length());
  // The remainder is below 4 root + 4. Its two spare limbs show an estimate that is far off, or too high.
  const Result remainder = product(device, root, root, root.size() + 2);
  limbs::subtract(device, a.limbs(), remainder, remainder);
  const Result twice = device.allocate<std::uint32_t>(root.size() + 1);  // The next square is 2 root + 1 higher.
  limbs::shift_left(device, root, 1, twice);
  if (std::is_lteq(limbs::compare(device, remainder, twice))) return Integer::take(device, root, false);
  Integer next = Integer::take(device, root, false) + 1;
  if (Integer::take(device, remainder, false) >= next << 2) refuse_estimate(device);
  return next;
}

Integer pow(const Integer& base, std::uint64_t exponent) {
  const Device& device = base.device();
  if (exponent == 0) return {device, 1};
  const bool negative = base.sign() < 0 && exponent % 2 == 1;
  if (base.bit_length() <= 1) return negative ? base : abs(base);

  const double log2 = log2_bound(base);
  const double bits = log2 * static_cast<double>(exponent);
  check_integer_fits(device, bits);
  check_memory_suffices(device, bits / 4, "this power");  // The last product and its operand.
  Operand power = base.limbs();
  for (int bit = 62 - std::countl_zero(exponent); bit >= 0; --bit) {
    const std::uint64_t done = exponent >> bit;
    power = product(device, power, power, limbs_for(log2 * static_cast<double>(done - done % 2)));
    if (done % 2 == 1) power = product(device, power, base.limbs(), limbs_for(log2 * static_cast<double>(done)));
  }
  return Integer::take(device, power, negative);
}

}  // namespace portakern
