#include <portakern/integer.hpp>

#include "host/arithmetic.hpp"
#include "lib/integer/bits.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/divsteps.hpp"
#include "lib/integer/narrow.hpp"

namespace portakern::detail {
namespace {

// Fewer steps would save less than a pass costs.
constexpr std::uint64_t fewest_steps = 4096;

bool is_odd(const Integer& a) { return static_cast<bool>(abs(a) & 1); }

// Then a step of Euclid's saves much of the work.
bool is_far_shorter(const Integer& a, const Integer& b) {
  return is_narrow(a) != is_narrow(b) ? is_narrow(a) : 8 * a.limbs().size() < 7 * b.limbs().size();
}

void check_shorter_operand(const Integer& a, const Integer& b) {
  if (is_narrow(a) || is_narrow(b)) return;
  check_bit_length(abs(a) < abs(b) ? a : b, Integer::max_gcd_bits, "the shorter operand");
}

Integer narrow_gcd(const Integer& a, const Integer& b) {
  const auto result = a.device().allocate<std::uint32_t>(std::max(a.limbs().size(), b.limbs().size()));
  portakern::gcd(a.device(), numbers_of(a), numbers_of(b), result);
  return Integer::take(a.device(), result, false);
}

// The batch gives zero where there is none, and modulo 1.
std::optional<Integer> narrow_inverse(const Integer& a, const Integer& modulus) {
  const auto result = a.device().allocate<std::uint32_t>(modulus.limbs().size());
  portakern::invert(a.device(), numbers_of(a), numbers_of(modulus), result).check();
  const Integer inverse = Integer::take(a.device(), result, false);
  return inverse || modulus == 1 ? std::optional(inverse) : std::nullopt;
}

// Runs divsteps until g is zero, and returns f: the gcd or its negative. A pass about halves the lengths.
Integer run_to_zero(Column f_and_g, const auto& take_jump) {
  for (std::int32_t delta = 1; f_and_g.lower;) {
    const std::uint64_t bits = 32 * std::max(f_and_g.upper.limbs().size(), f_and_g.lower.limbs().size());
    const Jump jump = find_jump(std::max(bits, fewest_steps), delta, f_and_g);
    f_and_g = jump.advance(f_and_g);
    delta = jump.delta;
    take_jump(jump);
  }
  return f_and_g.upper;
}

// An x with a x = 1 modulo 2^(32 limbs), of either sign. Newton's step doubles the bits that are right.
Integer invert_low_limbs(const Integer& odd, std::size_t limbs) {
  const Integer a = low_part(odd, 32 * limbs);
  if (limbs > 1) {
    const Integer x = invert_low_limbs(a, divide_up(limbs, 2));
    return low_part(x * low_part(2 - a * x, 32 * limbs), 32 * limbs);
  }
  const auto word = static_cast<std::uint32_t>(a);
  std::uint32_t x = word;
  while (word * x != 1) x *= 2 - word * x;
  return {odd.device(), x};
}

// The steps leave u modulus + v a = ±2^steps. Montgomery's reduction then divides v by that power.
std::optional<Integer> invert_by_divsteps(const Integer& a, const Integer& odd_modulus) {
  Column factors_of_a{Integer(a.device()), {a.device(), 1}};
  std::uint64_t steps = 0;
  const Integer f = run_to_zero({odd_modulus, a}, [&](const Jump& jump) {
    factors_of_a = jump.times(factors_of_a);
    steps += jump.steps;
  });
  if (abs(f) != 1) return std::nullopt;
  const Integer v = f * factors_of_a.upper;
  const Integer multiple = low_part(v * invert_low_limbs(odd_modulus, divide_up(steps, 32)), steps);
  return floor_divide(shift_exactly(v - multiple * odd_modulus, steps), odd_modulus).remainder;
}

}  // namespace

Integer gcd_of(const Integer& a, const Integer& b) {
  common_device(a, b);
  if (!a || !b) return abs(a ? a : b);
  if (is_narrow(a) && is_narrow(b)) return narrow_gcd(a, b);
  check_shorter_operand(a, b);
  if (is_far_shorter(a, b)) return gcd_of(b % a, a);
  if (is_far_shorter(b, a)) return gcd_of(a % b, b);
  const std::uint64_t twos = trailing_zeros(a);
  return abs(run_to_zero({abs(a) >> twos, b}, [](const Jump&) {})) << std::min(twos, trailing_zeros(b));
}

std::optional<Integer> inverse_of(const Integer& a, const Integer& modulus) {
  const Device& device = common_device(a, modulus);
  check_modulus(modulus);
  check_shorter_operand(a, modulus);
  if (a.sign() < 0) {
    const auto inverse = inverse_of(-a, modulus);
    return inverse && *inverse ? modulus - *inverse : inverse;
  }
  const Integer rest = is_narrow(a) && is_narrow(modulus) ? a : a % modulus;
  if (!rest) return modulus == 1 ? std::optional(rest) : std::nullopt;
  if (is_narrow(modulus)) return narrow_inverse(rest, modulus);
  if (is_odd(modulus) && !is_far_shorter(rest, modulus)) return invert_by_divsteps(rest, modulus);
  if (!is_odd(modulus) && !is_odd(rest)) return std::nullopt;

  // The two change places, for a modulus that is odd or far shorter: modulus y = 1 + rest k makes -k the inverse.
  const auto y = inverse_of(modulus, rest);
  if (!y) return std::nullopt;
  return *y ? modulus - (modulus * *y - 1) / rest : Integer(device, 1);
}

}  // namespace portakern::detail
