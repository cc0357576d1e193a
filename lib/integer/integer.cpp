#include <portakern/integer.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include <portakern/limbs.hpp>

#include "host/arithmetic.hpp"
#include "lib/integer/checks.hpp"

namespace portakern {

using namespace detail;

namespace {

static_assert(Integer::max_bits == 32 * limbs::max_count);

limbs::Result allocate_limbs(const Device& device, std::size_t count) {
  check_integer_fits(device, 32.0 * static_cast<double>(count));
  return device.allocate<std::uint32_t>(count);
}

std::strong_ordering compare_magnitudes(const Integer& a, const Integer& b) {
  const auto by_length = a.limbs().size() <=> b.limbs().size();
  return std::is_neq(by_length) ? by_length : limbs::compare(a.device(), a.limbs(), b.limbs());
}

}  // namespace

Integer Integer::take(const Device& device, const View<const std::uint32_t>& limbs, bool negative) {
  Integer result(device);
  if (const std::size_t count = limbs::significant_count(device, limbs)) result.limbs_ = limbs.first(count);
  result.negative_ = negative;
  return result;
}

Integer Integer::from_limbs(const Device& device, std::span<const std::uint32_t> limbs, bool negative) {
  while (!limbs.empty() && limbs.back() == 0) limbs = limbs.first(limbs.size() - 1);
  const auto uploaded = allocate_limbs(device, limbs.size());
  device.copy(limbs, uploaded);
  Integer result(device);
  result.limbs_ = uploaded;
  result.negative_ = negative;
  return result;
}

Integer Integer::from_limbs(const Device& device, const View<const std::uint32_t>& limbs, bool negative) {
  const auto copy = allocate_limbs(device, limbs.size());
  device.copy(limbs, copy);
  return take(device, copy, negative);
}

Integer Integer::from_word(const Device& device, std::uint64_t magnitude, bool negative) {
  const std::array halves{static_cast<std::uint32_t>(magnitude), static_cast<std::uint32_t>(magnitude >> 32)};
  return from_limbs(device, halves, negative);
}

std::uint64_t Integer::to_word(std::int64_t lowest, std::uint64_t highest) const {
  if (limbs_.size() <= 2) {
    std::array<std::uint32_t, 2> halves{};
    device_.copy(limbs_, std::span(halves).first(limbs_.size()));
    const std::uint64_t magnitude = std::uint64_t{halves[1]} << 32 | halves[0];
    if (magnitude <= (negative_ ? magnitude_of(lowest) : highest)) return negative_ ? 0 - magnitude : magnitude;
  }
  const std::string value = limbs_.size() <= 4 ? to_string() : fmt::format("a number of {} bits", bit_length());
  throw LimitExceeded(fmt::format("{} does not fit a type whose values go from {} to {}", value, lowest, highest));
}

std::uint64_t Integer::bit_length() const {
  if (limbs_.empty()) return 0;
  const std::uint32_t highest = device_.download(limbs_.subview(limbs_.size() - 1)).at(0);
  return 32 * limbs_.size() - static_cast<std::uint64_t>(std::countl_zero(highest));
}

Integer Integer::operator-() const {
  Integer negated = *this;
  negated.negative_ = !negative_;
  return negated;
}

Integer operator+(const Integer& a, const Integer& b) {
  const Device& device = common_device(a, b);
  if (a.sign() == 0 || b.sign() == 0) return a.sign() == 0 ? b : a;
  const std::size_t longer = std::max(a.limbs_.size(), b.limbs_.size());
  if (a.sign() == b.sign()) {
    const auto sum = allocate_limbs(device, longer + 1);
    limbs::add(device, a.limbs_, b.limbs_, sum);
    return Integer::take(device, sum, a.negative_);
  }
  const bool a_is_greater = std::is_gt(compare_magnitudes(a, b));
  const Integer& greater = a_is_greater ? a : b;
  const auto difference = allocate_limbs(device, longer);
  limbs::subtract(device, greater.limbs_, (a_is_greater ? b : a).limbs_, difference);
  return Integer::take(device, difference, greater.negative_);
}

Integer operator<<(const Integer& a, std::uint64_t bits) {
  if (a.sign() == 0 || bits == 0) return a;
  const std::uint64_t length = a.bit_length();
  check_integer_fits(a.device_, static_cast<double>(length) + static_cast<double>(bits));
  const auto shifted = allocate_limbs(a.device_, divide_up(length + bits, 32));
  limbs::shift_left(a.device_, a.limbs_, bits, shifted);
  Integer result = a;
  result.limbs_ = shifted;
  return result;
}

Integer operator>>(const Integer& a, std::uint64_t bits) {
  if (bits == 0) return a;
  if (a.sign() < 0) return -(((-a - 1) >> bits) + 1);  // -x is ~(x - 1), and a shift commutes with ~.
  if (bits / 32 >= a.limbs_.size()) return Integer(a.device_);
  const auto shifted = allocate_limbs(a.device_, a.limbs_.size() - bits / 32);
  limbs::shift_right(a.device_, a.limbs_, bits, shifted);
  return Integer::take(a.device_, shifted, false);
}

std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
  common_device(a, b);
  if (a.sign() != b.sign()) return a.sign() <=> b.sign();
  return a.sign() < 0 ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

}  // namespace portakern
