#include <portakern/pi.hpp>

#include <fmt/format.h>

#include "lib/control.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/chudnovsky.hpp"
#include "lib/integer/decimal.hpp"

namespace portakern {

using namespace detail;

namespace {

// Multiplication makes do with what is left beyond this, more slowly.
constexpr double least_bytes_per_digit = 7;
constexpr double least_bytes = 4 << 20;

// Where each stage ends, as a share of the time.
constexpr double series_end = 0.75;
constexpr double root_end = 0.8;
constexpr double division_end = 0.87;

// pi * 2^bits, within a few units.
Integer scaled_pi(const Device& device, std::size_t bits, const std::function<void(double)>& report) {
  Fraction sum = sum_chudnovsky_series(device, bits, [&](double share) { report(share * series_end); });
  const Integer root = sqrt(Integer(device, 10005) << 2 * bits);
  report(root_end);
  sum.denominator = sum.denominator * 426880 * root;
  return sum.denominator / sum.numerator;
}

}  // namespace

std::string pi(const Device& device, std::uint64_t digits, const Control& control) {
  const auto total = static_cast<double>(digits);
  if (digits > max_pi_digits) {
    throw LimitExceeded(fmt::format("{} decimals of pi were asked for; the limit is {}", digits, max_pi_digits));
  }
  const std::string work = fmt::format("pi to {} decimals", digits);
  check_integer_fits(device, 2.1 * log2_of_ten * total, work);
  check_memory_suffices(device, least_bytes + least_bytes_per_digit * total, work);

  const auto report = [&](double share) {
    device.finish();
    report_progress(control, share * total, total);
  };
  report(0);
  // The value is off by far less than one of the last spare decimal. That can reach the wanted ones only through
  // spare decimals that are all zeros or all nines.
  for (std::size_t spare = 6;; spare *= 2) {
    DecimalWriter writer(device, "3.", digits + spare);
    const std::size_t limbs = writer.fraction_limbs();
    const Integer value = scaled_pi(device, 32 * limbs, report);
    report(division_end);
    std::string text = writer.write(value.limbs().first(limbs),
                                    [&](double share) { report(division_end + share * (1 - division_end)); });
    if (text.ends_with(std::string(spare, '0')) || text.ends_with(std::string(spare, '9'))) continue;
    report(1);
    text.resize(text.size() - spare);
    return text;
  }
}

}  // namespace portakern
