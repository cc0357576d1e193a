#include <portakern/integer.hpp>

#include "lib/integer/checks.hpp"
#include "lib/integer/narrow.hpp"
#include "lib/integer/wide_modulus.hpp"

namespace portakern {

using namespace detail;

Integer powmod(const Integer& base, const Integer& exponent, const Integer& modulus) {
  const Device& device = common_device(base, exponent);
  check_modulus(modulus);
  if (exponent.sign() < 0) {
    if (const auto inverse = invert(base, modulus)) return powmod(*inverse, -exponent, modulus);
    throw BadArgument("the exponent is negative, and the base has no inverse: it shares a factor with the modulus");
  }
  Integer reduced = floor_divide(base, modulus).remainder;
  if (exponent.sign() == 0) return 1 % modulus;
  if (reduced.sign() == 0) return reduced;
  if (!is_narrow(exponent) || !is_narrow(modulus)) {
    WideModulus wide(modulus);
    return wide.reduce(wide.power(reduced.limbs(), exponent));
  }
  const auto result = device.allocate<std::uint32_t>(modulus.limbs().size());
  powmod(device, numbers_of(reduced), numbers_of(exponent), numbers_of(modulus), result).check();
  return Integer::take(device, result, false);
}

}  // namespace portakern
