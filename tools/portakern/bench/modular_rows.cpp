#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <portakern/integer.hpp>
#include <portakern/modular.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

// The last modulus is a multiple of it, so that a long power can be checked at little cost.
constexpr std::uint64_t check_prime = 0x7fff'ffff;

// Random operands, with odd moduli of the full length. The checks use Integer's products and remainders, which share no
// kernel with the batches.
class Problem {
 public:
  Problem(const Harness& harness, std::size_t bits, std::size_t full_count, std::size_t cpu_count)
      : harness_(harness),
        width_(bits / 32),
        count_(harness.size(full_count, cpu_count, 4.0 * static_cast<double>(width_), 16)),
        a{harness.random_words(count_ * width_, 1), width_},
        b{harness.random_words(count_ * width_, 2), width_},
        moduli{odd_numbers(), width_},
        results(harness.device().allocate<std::uint32_t>(count_ * width_)) {}

  [[nodiscard]] Measurement time(const std::function<void()>& call) const {
    const double seconds = harness_.seconds_per_call(call);
    return {static_cast<double>(count_) / seconds / 1e6, count_, seconds};
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Integer at(const View<const std::uint32_t>& all, std::size_t item) const {
    return Integer::from_limbs(harness_.device(), all.subview(item * width_, width_));
  }
  [[nodiscard]] Integer last(const View<const std::uint32_t>& all) const { return at(all, count_ - 1); }

 private:
  [[nodiscard]] Buffer<std::uint32_t> odd_numbers() const {
    auto limbs = harness_.device().download(harness_.random_words(count_ * width_, 3));
    for (std::size_t i = 0; i < count_; ++i) {
      limbs[i * width_] |= 1;
      limbs[i * width_ + width_ - 1] |= 1U << 31;
    }
    const auto last = std::span(limbs).last(width_);
    const Integer factor = Integer::from_limbs(harness_.device(), last) / check_prime;
    std::ranges::copy((((factor - 1) | 1) * check_prime).to_limbs(), last.begin());
    return harness_.device().upload(limbs);
  }

  const Harness& harness_;
  std::size_t width_;
  std::size_t count_;

 public:
  Numbers a;
  Numbers b;
  Numbers moduli;
  View<std::uint32_t> results;
};

std::uint64_t power_modulo_check_prime(const Integer& base, const Integer& exponent) {
  auto square = static_cast<std::uint64_t>(base % check_prime);
  std::uint64_t power = 1;
  for (const std::uint32_t limb : exponent.to_limbs()) {
    for (unsigned bit = 0; bit < 32; ++bit, square = square * square % check_prime) {
      if ((limb >> bit & 1) != 0) power = power * square % check_prime;
    }
  }
  return power;
}

Integer euclid(Integer a, Integer b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a;
}

Measurement time_powers(const Problem& problem, const Device& device, const Numbers& exponents, Timing timing) {
  const Measurement measurement = problem.time(
      [&] { static_cast<void>(powmod(device, problem.a, exponents, problem.moduli, problem.results, timing)); });
  const auto exponent = Integer::from_limbs(device, exponents.limbs.subview(exponents.limbs.size() - exponents.width));
  const Integer power = problem.last(problem.results);
  require_right(power < problem.last(problem.moduli.limbs) &&
                power % check_prime == power_modulo_check_prime(problem.last(problem.a.limbs), exponent));
  return measurement;
}

template <std::size_t bits, std::size_t full_count, Timing timing = Timing::fastest>
Measurement power(const Harness& harness) {
  const Problem problem(harness, bits, full_count, std::max<std::size_t>(full_count / bits / (1 + bits / 2048), 4));
  return time_powers(problem, harness.device(), problem.b, timing);
}

Measurement few_powers(const Harness& harness, std::size_t count) {
  const Problem problem(harness, 2048, count, 4 + count / 4096);
  Measurement measurement = time_powers(problem, harness.device(), problem.b, Timing::fastest);
  measurement.value = measurement.seconds * 1e3;
  return measurement;
}

// The figure counts a square's limb products, so that it would be level if no width wasted any.
Measurement short_powers(const Harness& harness, std::size_t bits) {
  const Problem problem(harness, bits, (std::size_t{1} << 28) / bits, (std::size_t{1} << 16) / bits);
  const std::size_t width = bits / 32;
  Measurement measurement = time_powers(problem, harness.device(), {harness.random_words(8, 4), 8}, Timing::fastest);
  measurement.value *= 256 * 1.5 * static_cast<double>(width * width) / 1e6;
  return measurement;
}

Measurement public_powers(const Harness& harness) {
  const Problem problem(harness, 2048, 1 << 19, 1 << 11);
  return time_powers(problem, harness.device(), {harness.device().upload(std::array{65537U}), 1}, Timing::fastest);
}

template <bool is_shared>
Measurement products(const Harness& harness) {
  const Problem problem(harness, 2048, 1 << 20, 1 << 13);
  const Integer last_modulus = problem.last(problem.moduli.limbs);
  const Modulus shared(harness.device(), last_modulus.limbs());
  const Measurement measurement = problem.time([&] {
    if (is_shared) return shared.multiply(problem.a, problem.b, problem.results);
    static_cast<void>(mulmod(harness.device(), problem.a, problem.b, problem.moduli, problem.results));
  });
  for (const std::size_t i : sample_places(problem.count())) {
    const Integer modulus = is_shared ? last_modulus : problem.at(problem.moduli.limbs, i);
    require_right(problem.at(problem.results, i) ==
                  problem.at(problem.a.limbs, i) * problem.at(problem.b.limbs, i) % modulus);
  }
  return measurement;
}

template <std::size_t bits, std::size_t full_count>
Measurement inverses(const Harness& harness) {
  const Problem problem(harness, bits, full_count, full_count / 256);
  const auto found = harness.device().allocate<std::uint8_t>(problem.count());
  const Measurement measurement = problem.time(
      [&] { static_cast<void>(invert(harness.device(), problem.a, problem.moduli, problem.results, found)); });
  const std::vector<std::uint8_t> flags = harness.device().download(found);
  // Four pairs in five are coprime.
  require_right(flags.size() < 100 || 2 * static_cast<std::size_t>(std::ranges::count(flags, 1)) > flags.size());
  for (const std::size_t i : sample_places(problem.count())) {
    require_right(problem.at(problem.results, i) * problem.at(problem.a.limbs, i) %
                      problem.at(problem.moduli.limbs, i) ==
                  flags[i]);
  }
  return measurement;
}

Measurement divisors(const Harness& harness) {
  const Problem problem(harness, 2048, 1 << 18, 1 << 10);
  const Measurement measurement = problem.time([&] { gcd(harness.device(), problem.a, problem.b, problem.results); });
  require_right(problem.last(problem.results) == euclid(problem.last(problem.a.limbs), problem.last(problem.b.limbs)));
  return measurement;
}

Measurement primes(const Harness& harness) {
  const Problem problem(harness, 1024, 1 << 20, 1 << 11);
  const auto results = harness.device().allocate<std::uint8_t>(problem.count());
  const Measurement measurement = problem.time([&] { is_probable_prime(harness.device(), problem.moduli, results); });
  const std::vector<std::uint8_t> flags = harness.device().download(results);
  const double expected = static_cast<double>(flags.size()) * 2 / std::log(0x1.8p1023);
  require_right(std::abs(static_cast<double>(std::ranges::count(flags, 1)) - expected) < 6 * std::sqrt(expected) + 1);
  if (const auto first = std::ranges::find(flags, 1); first != flags.end()) {
    const Integer prime = problem.at(problem.moduli.limbs, static_cast<std::size_t>(first - flags.begin()));
    require_right(powmod(3, prime - 1, prime) == 1);
  }
  return measurement;
}

}  // namespace

std::vector<Row> modular_rows() {
  return {{"powmod.256", "M/s", "items", power<256, 1 << 20>},
          {"powmod.384", "M/s", "items", power<384, 1 << 19>},
          {"powmod.1024", "M/s", "items", power<1024, 1 << 18>},
          {"powmod.1536", "M/s", "items", power<1536, 1 << 17>},
          {"powmod.2048", "M/s", "items", power<2048, 1 << 17>},
          {"powmod.4096", "M/s", "items", power<4096, 1 << 15>},
          {"powmod.8192", "M/s", "items", power<8192, 1 << 12>},
          {"powmod.2048.few", "ms", "items", [](const Harness& harness) { return few_powers(harness, 1024); }},
          {"powmod.2048.e65537", "M/s", "items", public_powers},
          {"powmod.2048.constant", "M/s", "items", power<2048, 1 << 15, Timing::constant>},
          {"mulmod.2048", "M/s", "items", products<false>},
          {"mulmod.2048.shared", "M/s", "items", products<true>},
          {"invert.256", "M/s", "items", inverses<256, 1 << 21>},
          {"invert.2048", "M/s", "items", inverses<2048, 1 << 18>},
          {"gcd.2048", "M/s", "items", divisors},
          {"prime.1024", "M/s", "items", primes}};
}

std::vector<Row> powmod_sweep_rows() {
  std::vector<Row> rows;
  for (std::size_t width = 1; width <= max_modular_width;
       width += std::max<std::size_t>(std::bit_floor(width) / 4, 1)) {
    rows.push_back({fmt::format("bits.{}", 32 * width), "T/s", "items",
                    [=](const Harness& harness) { return short_powers(harness, 32 * width); }});
  }
  for (std::size_t count = 4; count <= 1 << 16; count *= 2) {
    rows.push_back({fmt::format("items.{}", count), "ms", "items",
                    [=](const Harness& harness) { return few_powers(harness, count); }});
  }
  return rows;
}

}  // namespace portakern::tools
