#include <portakern/integer.hpp>
#include <portakern/modular.hpp>

#include "lib/integer/checks.hpp"

namespace portakern {
namespace {

constexpr unsigned window_bits = 4;

// Barrett's reduction: one division in all, and then two more products for each.
class Reducer {
 public:
  explicit Reducer(const Integer& modulus)
      : modulus_(modulus),
        bits_(modulus.bit_length()),
        reciprocal_((Integer(modulus.device(), 1) << 2 * bits_) / modulus) {}

  // Of factors below the modulus. The quotient's estimate is at most two too small.
  [[nodiscard]] Integer product(const Integer& a, const Integer& b) const {
    Integer rest = a * b;
    rest -= ((rest >> (bits_ - 1)) * reciprocal_ >> (bits_ + 1)) * modulus_;
    while (rest >= modulus_) rest -= modulus_;
    return rest;
  }

 private:
  Integer modulus_;
  std::uint64_t bits_;
  Integer reciprocal_;
};

Integer wide_power(const Integer& base, const Integer& exponent, const Integer& modulus) {
  const Reducer reducer(modulus);
  const std::vector<std::uint32_t> limbs = exponent.to_limbs();
  std::vector<Integer> powers{1 % modulus, base};
  Integer power = powers[0];
  for (std::uint64_t window = (exponent.bit_length() + window_bits - 1) / window_bits; window-- > 0;) {
    const std::uint32_t digit =
        limbs[window * window_bits / 32] >> window * window_bits % 32 & ((1U << window_bits) - 1);
    while (powers.size() <= digit) powers.push_back(reducer.product(powers.back(), base));
    for (unsigned i = 0; i < window_bits; ++i) power = reducer.product(power, power);
    if (digit != 0) power = reducer.product(power, powers[digit]);
  }
  return power;
}

}  // namespace

Integer powmod(const Integer& base, const Integer& exponent, const Integer& modulus) {
  const Device& device = detail::common_device(base, exponent);
  if (exponent.sign() < 0) throw BadArgument("the exponent is negative; it must be 0 or more");
  if (modulus.sign() <= 0) {
    throw BadArgument(std::string("the modulus is ") + (modulus.sign() < 0 ? "negative" : "zero") +
                      "; it must be 1 or more");
  }
  Integer reduced = floor_divide(base, modulus).remainder;
  if (exponent.sign() == 0) return 1 % modulus;
  if (reduced.sign() == 0) return reduced;
  if (std::max(exponent.limbs().size(), modulus.limbs().size()) > max_modular_width) {
    return wide_power(reduced, exponent, modulus);
  }
  const auto numbers = [](const Integer& x) { return Numbers{x.limbs(), x.limbs().size()}; };
  const auto result = device.allocate<std::uint32_t>(modulus.limbs().size());
  powmod(device, numbers(reduced), numbers(exponent), numbers(modulus), result).check();
  return Integer::take(device, result, false);
}

}  // namespace portakern
