#include "lib/integer/newton.hpp"

#include <bit>
#include <vector>

#include "host/arithmetic.hpp"
#include "lib/integer/multiply.hpp"

namespace portakern::detail {
namespace {

// Up to this many limbs, the host takes a step sooner than it could queue the launches for one.
constexpr std::size_t most_host_precision = 96;

// A step is written once, for a Device and its Operands, or for these.
struct Host {};
using HostLimbs = std::vector<std::uint32_t>;

template <class Limb>
View<Limb> from(const View<Limb>& number, std::size_t limb) {
  return number.subview(limb);
}
HostLimbs from(const HostLimbs& number, std::size_t limb) {
  return {number.begin() + static_cast<std::ptrdiff_t>(limb), number.end()};
}

auto top(const auto& number, std::size_t limbs) { return from(number, number.size() - limbs); }

using detail::product;
HostLimbs product(Host /*place*/, const HostLimbs& a, const HostLimbs& b, std::size_t limbs,
                  const HostLimbs& addend = {}, std::size_t addend_skip = 0) {
  HostLimbs sum(addend_skip);
  sum.insert(sum.end(), addend.begin(), addend.end());
  sum.resize(limbs);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::uint64_t carry = 0;
    for (std::size_t j = 0; i + j < limbs && (j < b.size() || carry != 0); ++j, carry >>= 32) {
      carry += std::uint64_t{a[i]} * (j < b.size() ? b[j] : 0) + sum[i + j];
      sum[i + j] = static_cast<std::uint32_t>(carry);
    }
  }
  return sum;
}

// From the low limbs of 1/2 - e, those of e, rounded down. Only the first step's limbs reach up to the bit of the half.
HostLimbs below_half(Host /*place*/, HostLimbs number) {
  for (std::uint32_t& limb : number) limb = ~limb;
  number.back() &= ~0U >> 1;
  return number;
}

Operand below_half(const Device& device, const Result& number) {
  combine_bits(device, number, {}, 0b0011, number);
  return number;
}

Result shifted(const Device& device, const Operand& number, std::int64_t left_bits, std::size_t limbs) {
  Result result = device.allocate<std::uint32_t>(limbs);
  extract_bits(device, Batch::single(number), -left_bits, 1, limbs, limbs, result);
  return result;
}

// A step squares the error, and the spare limb swallows its factor. So from three limbs on, a result is within 1.01
// units of its last limb, and before that within 256.
std::size_t previous_precision(std::size_t precision) { return precision == 2 ? 1 : precision / 2 + 1; }

// The result has k limbs behind the point, and one before it. Each step takes r, of h limbs, to r (1 + e).
//
// `start` gives r with one limb, from the operand's highest two. `error` gives e with k + 1 limbs behind the point. It
// is tiny, so a product's low limbs tell all of it.
Operand iterate(const Device& device, const Operand& operand, std::size_t k, const auto& start, const auto& error) {
  const auto step = [&](const auto& place, const auto& x, const auto& r, std::size_t limbs) {
    const std::size_t h = r.size() - 1;
    return from(product(place, r, error(place, x, r, h, limbs), limbs + h + 2, r, limbs + 1), h + 1);
  };
  std::vector<std::size_t> precisions;
  for (; k > 1; k = previous_precision(k)) precisions.push_back(k);

  const HostLimbs highest = device.download(top(operand, std::min(operand.size(), most_host_precision + 2)));
  const std::uint64_t first = start(std::uint64_t{highest.back()} << 32 | highest.at(highest.size() - 2));
  HostLimbs early{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(first >> 32)};
  for (; !precisions.empty() && precisions.back() <= most_host_precision; precisions.pop_back())
    early = step(Host{}, highest, early, precisions.back());

  Operand r = device.upload(early);
  for (; !precisions.empty(); precisions.pop_back()) r = step(device, operand, r, precisions.back());
  return r;
}

// 1 / d, where d is a fraction from 1/2 to 1, of more than k limbs. `minus_d` is in two's complement, with one limb
// before the point.
//
// With e = 1 - d r, a step never passes 1 / d. Cutting -d rounds d up, so e is never negative.
Operand reciprocal(const Device& device, const Operand& minus_d, std::size_t k) {
  return iterate(
      device, minus_d, k, [](std::uint64_t highest) { return ~std::uint64_t{0} / (0 - highest); },
      [](const auto& place, const auto& x, const auto& r, std::size_t h, std::size_t limbs) {
        return from(product(place, top(x, limbs + 2), r, limbs + 2), h);
      });
}

std::uint64_t word_root(std::uint64_t value) {
  std::uint64_t root = 0;
  for (std::uint64_t bit = 1U << 31; bit != 0; bit >>= 1) {
    if ((root + bit) * (root + bit) <= value) root += bit;
  }
  return root;
}

// The same for 1 / sqrt(a), with a from 1/4 to 1, and e = 1/2 - r^2 a / 2. Adding r^2 to the product rounds a up, and
// r starts too low, so e is above zero.
Operand inverse_root(const Device& device, const Operand& half_of_a, std::size_t k) {
  return iterate(
      device, half_of_a, k, [](std::uint64_t highest) { return ~std::uint64_t{0} / (word_root(2 * highest + 1) + 1); },
      [](const auto& place, const auto& x, const auto& r, std::size_t h, std::size_t limbs) {
        const auto square = product(place, r, r, 2 * h + 1);
        return below_half(place, from(product(place, top(x, limbs + 1), square, limbs + h + 2, square), 2 * h));
      });
}

}  // namespace

// Long division whose digits are blocks of limbs. For operands of 2n and n limbs, two blocks need a reciprocal of only
// half the length. A block's estimate is less than 1.01 too low, and what it leaves goes into the next.
QuotientEstimate estimate_quotient(const Device& device, const Operand& a, const Operand& b) {
  const std::size_t m = b.size();
  const std::size_t quotient_limbs = a.size() - m + 1;
  const std::size_t block = divide_up(quotient_limbs, std::clamp<std::size_t>(2 * quotient_limbs / m, 1, 16));
  const std::size_t k = block + 1;

  const int shift = std::countl_zero(device.download(top(b, 1)).at(0));
  const std::size_t padding = std::max(k + 1, m) - m;
  const Operand divisor = shifted(device, b, shift + 32 * static_cast<std::int64_t>(padding), m + padding);
  const Result minus_divisor = device.allocate<std::uint32_t>(divisor.size() + 1);
  limbs::subtract(device, {}, divisor, minus_divisor);
  const Operand r = reciprocal(device, minus_divisor, k);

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
  return {quotient, shifted(device, rest.first(m + 1), -shift, m + 1)};
}

// Karp and Markstein's form: r, of half the length, gives s = a r to that length, and s + r (a - s^2) / 2 gives all.
Operand estimate_root(const Device& device, const Operand& a, std::uint64_t bits) {
  const std::size_t n = std::max<std::size_t>(divide_up(bits, 64), 4);
  const std::size_t h = n / 2 + 1;
  const auto shift = static_cast<std::int64_t>(64 * n - bits) / 2;
  const Operand scaled = shifted(device, a, 2 * shift, 2 * n);

  const Operand r = inverse_root(device, shifted(device, top(scaled, h + 2), -1, h + 2), h + 1);
  const Operand s = product(device, top(scaled, h + 1), r, 2 * h + 2).subview(h + 2);
  const Result residue = product(device, s, s, h + 1);  // a - s^2 is small, so again the low limbs tell all.
  limbs::subtract(device, top(scaled, 2 * h), residue, residue);
  const Operand twice_correction = product(device, residue.subview(2 * h - n - 1), r, n + 4).subview(h + 2);

  const Result twice_root = shifted(device, s, 32 * static_cast<std::int64_t>(n - h) + 1, n + 1);
  limbs::add(device, twice_root, twice_correction, twice_root);
  return shifted(device, twice_root, -shift - 1, n);
}

}  // namespace portakern::detail
