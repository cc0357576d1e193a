#include "lib/integer/wide_modulus.hpp"

#include "host/arithmetic.hpp"
#include "lib/integer/multiply.hpp"

namespace portakern::detail {
namespace {

constexpr unsigned window_bits = 4;
// A power may take millions of launches, which a driver's queue should not hold at once.
constexpr unsigned most_queued_products = 64;

Integer limb_power(const Device& device, std::size_t limbs) { return Integer(device, 1) << 32 * limbs; }

}  // namespace

WideModulus::WideModulus(const Integer& modulus)
    : modulus_(modulus),
      reciprocal_(limb_power(modulus.device(), 2 * modulus.limbs().size() + 1) / modulus),
      complement_(limb_power(modulus.device(), modulus.limbs().size() + 1) - modulus) {}

// Cutting the product and the reciprocal each costs the quotient less than 1, so it is at most 2 too small.
Operand WideModulus::multiply(const Operand& a, const Operand& b, const Operand& addend) {
  const Device& device = modulus_.device();
  if (++products_ % most_queued_products == 0) device.finish();
  const std::size_t k = modulus_.limbs().size();
  const Operand whole = product(device, a, b, 2 * k + 1, addend);
  const Operand quotient = product(device, whole.subview(k - 1), reciprocal_.limbs(), 2 * k + 3).subview(k + 2);
  return product(device, quotient, complement_.limbs(), k + 1, whole.first(k + 1));
}

Operand WideModulus::power(const Operand& base, const Integer& exponent) {
  const std::vector<std::uint32_t> limbs = exponent.to_limbs();
  const auto digit_at = [&](std::uint64_t window) {
    return limbs[window * window_bits / 32] >> window * window_bits % 32 & ((1U << window_bits) - 1);
  };
  std::vector<Operand> powers{base};
  const auto small_power = [&](std::uint32_t digit) {
    while (powers.size() < digit) powers.push_back(multiply(powers.back(), base));
    return powers[digit - 1];
  };
  std::uint64_t window = divide_up(exponent.bit_length(), window_bits) - 1;
  Operand result = small_power(digit_at(window));
  while (window-- > 0) {
    for (unsigned i = 0; i < window_bits; ++i) result = multiply(result, result);
    if (const std::uint32_t digit = digit_at(window)) result = multiply(result, small_power(digit));
  }
  return result;
}

Integer WideModulus::reduce(const Operand& a) const {
  Integer rest = Integer::take(modulus_.device(), a, false);
  for (int i = 0; i < 2 && rest >= modulus_; ++i) rest -= modulus_;
  return rest;
}

}  // namespace portakern::detail
