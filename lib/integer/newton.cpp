#include "lib/integer/newton.hpp"

#include <array>
#include <bit>

#include "host/arithmetic.hpp"
#include "lib/integer/multiply.hpp"

namespace portakern::detail {
namespace {

Operand top(const Operand& number, std::size_t limbs) { return number.subview(number.size() - limbs); }

std::uint64_t top_limb(const Device& device, const Operand& number) { return device.download(top(number, 1)).at(0); }

Operand upload_pair(const Device& device, std::uint64_t value) {
  return device.upload(std::array{static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32)});
}

Result shifted(const Device& device, const Operand& number, std::int64_t left_bits, std::size_t limbs) {
  Result result = device.allocate<std::uint32_t>(limbs);
  extract_bits(device, Batch::single(number), -left_bits, 1, limbs, limbs, result);
  return result;
}

Result negated(const Device& device, const Result& number) {
  limbs::subtract(device, {}, number, number);
  return number;
}

// A step squares the error, and the spare limb swallows its factor. So from three limbs on, a result is within 1.01
// units of its last limb, and before that within 256.
std::size_t previous_precision(std::size_t precision) { return precision == 2 ? 1 : precision / 2 + 1; }

// Takes r, of h limbs behind the point, to r (1 + e) with k of them. `e` has k + 1 limbs behind the point.
Operand refined(const Device& device, const Operand& r, const Operand& e, std::size_t k) {
  const std::size_t h = r.size() - 1;
  return product(device, r, e, k + h + 2, r, k + 1).subview(h + 1);
}

// 1 / d with k limbs behind the point, where d is a fraction from 1/2 to 1, of more than k limbs. `minus_d` is in two's
// complement, with one limb before the point.
//
// The step is r (1 + e) with e = 1 - d r, which never passes 1 / d. Cutting -d rounds d up, so e is never negative. And
// e is tiny, so the product's low limbs tell all of it.
Operand reciprocal(const Device& device, const Operand& minus_d, std::uint64_t top_of_d, std::size_t k) {
  if (k == 1) return upload_pair(device, ~std::uint64_t{0} / (top_of_d + 1));
  const std::size_t h = previous_precision(k);
  const Operand r = reciprocal(device, minus_d, top_of_d, h);
  return refined(device, r, product(device, top(minus_d, k + 2), r, k + 2).subview(h), k);
}

std::uint64_t word_root(std::uint64_t value) {
  std::uint64_t root = 0;
  for (std::uint64_t bit = 1U << 31; bit != 0; bit >>= 1) {
    if ((root + bit) * (root + bit) <= value) root += bit;
  }
  return root;
}

// The same for 1 / sqrt(a), with a from 1/4 to 1, and e = (1 - a r^2) / 2. Adding r^2 to the product rounds a up.
Operand inverse_root(const Device& device, const Operand& a, std::size_t k) {
  if (k == 1) return upload_pair(device, ~std::uint64_t{0} / (word_root(top_limb(device, a) << 32 | ~0U) + 1));
  const std::size_t h = previous_precision(k);
  const Operand r = inverse_root(device, a, h);
  const Operand square = product(device, r, r, 2 * h + 1);
  const Operand twice_e = negated(device, product(device, top(a, k + 1), square, k + h + 2, square)).subview(2 * h);
  return refined(device, r, shifted(device, twice_e, -1, twice_e.size()), k);
}

}  // namespace

// Long division whose digits are blocks of limbs. For operands of 2n and n limbs, two blocks need a reciprocal of only
// half the length. A block's estimate is less than 1.01 too low, and what it leaves goes into the next.
QuotientEstimate estimate_quotient(const Device& device, const Operand& a, const Operand& b) {
  const std::size_t m = b.size();
  const std::size_t quotient_limbs = a.size() - m + 1;
  const std::size_t block = divide_up(quotient_limbs, std::clamp<std::size_t>(2 * quotient_limbs / m, 1, 16));
  const std::size_t k = block + 1;

  const auto highest = device.download(top(b, std::min<std::size_t>(m, 2)));
  const int shift = std::countl_zero(highest.back());
  const std::size_t padding = std::max(k + 1, m) - m;
  const Operand divisor = shifted(device, b, shift + 32 * static_cast<std::int64_t>(padding), m + padding);
  const Result minus_divisor = device.allocate<std::uint32_t>(divisor.size() + 1);
  limbs::subtract(device, {}, divisor, minus_divisor);
  const Operand r =
      reciprocal(device, minus_divisor,
                 core::funnel_left(highest.back(), m > 1 ? highest.front() : 0, static_cast<unsigned>(shift)), k);

  const Result rest = shifted(device, a, shift, a.size() + 2);
  const Result quotient = device.allocate<std::uint32_t>(quotient_limbs + 1);
  device.zero(quotient);
  for (std::size_t place = quotient_limbs; place > 0;) {
    const std::size_t step = std::min(block, place);
    place -= step;
    const Operand digit = product(device, rest.subview(place + m - 1, step + 2), r, k + step + 2).subview(k + 1);
    const Result window = rest.subview(place, m + 1);
    limbs::subtract(device, window, product(device, digit, top(divisor, m), m + 1), window);
    limbs::add(device, quotient.subview(place), digit, quotient.subview(place));
  }
  return {quotient, rest.first(m + 1), static_cast<unsigned>(shift)};
}

// Karp and Markstein's form: r, of half the length, gives s = a r to that length, and s + r (a - s^2) / 2 gives all.
Operand estimate_root(const Device& device, const Operand& a, std::uint64_t bits) {
  const std::size_t n = std::max<std::size_t>(divide_up(bits, 64), 4);
  const std::size_t h = n / 2 + 1;
  const auto shift = static_cast<std::int64_t>(64 * n - bits) / 2;
  const Operand scaled = shifted(device, a, 2 * shift, 2 * n);

  const Operand r = inverse_root(device, scaled, h + 1);
  const Operand s = product(device, top(scaled, h + 1), r, 2 * h + 2).subview(h + 2);
  const Result residue = product(device, s, s, h + 1);  // a - s^2 is small, so again the low limbs tell all.
  limbs::subtract(device, top(scaled, 2 * h), residue, residue);
  const Operand twice_correction = product(device, residue.subview(2 * h - n - 1), r, n + 4).subview(h + 2);

  const Result twice_root = shifted(device, s, 32 * static_cast<std::int64_t>(n - h) + 1, n + 1);
  limbs::add(device, twice_root, twice_correction, twice_root);
  return shifted(device, twice_root, -shift - 1, n);
}

}  // namespace portakern::detail
