#include <array>
#include <optional>

#include <portakern/integer.hpp>
#include <portakern/limbs.hpp>
#include <portakern/pi.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

// Every limb of the sum is checked on the host, a piece at a time.
void check_sum(const Device& device, const limbs::Operand& a, const limbs::Operand& b, const limbs::Operand& sum) {
  constexpr std::size_t piece = 1 << 20;
  std::uint64_t running = 0;
  for (std::size_t first = 0; first < a.size(); first += piece) {
    const std::size_t count = std::min(piece, a.size() - first);
    auto expected = device.download(a.subview(first, count));
    const auto addend = device.download(b.subview(first, count));
    for (std::size_t i = 0; i < count; ++i) {
      running = (running >> 32) + expected[i] + addend[i];
      expected[i] = static_cast<std::uint32_t>(running);
    }
    require_right(device.download(sum.subview(first, count)) == expected);
  }
  require_right(device.download(sum.subview(a.size())).at(0) == running >> 32);
}

template <bool all_ones>
Measurement add(const Harness& harness) {
  const Device& device = harness.device();
  const std::size_t bits = harness.size(std::size_t{1} << 33, 1 << 30, 0.126, 3);
  const auto a = harness.random_words(bits / 32, 1);
  const auto b = harness.random_words(bits / 32, 2);
  const auto sum = harness.random_words(bits / 32 + 1, 3);
  if (all_ones) {
    limbs::copy(device, device.upload(std::array{1U}), 0, b);
    limbs::subtract(device, {}, b, a);
  }
  const double seconds = harness.seconds_per_call([&] { limbs::add(device, a, b, sum); });
  check_sum(device, a, b, sum);
  return {3 * static_cast<double>(bits) / 8 / seconds / 1e9, bits, seconds};
}

// Results are checked on the host modulo a prime that the library does not use.
constexpr std::uint64_t residue_prime = 4'294'967'291;

std::uint64_t residue(const Device& device, const limbs::Operand& number) {
  const auto words = device.download(number);
  std::uint64_t value = 0;
  for (auto word = words.rbegin(); word != words.rend(); ++word) value = (value << 32 | *word) % residue_prime;
  return value;
}

std::uint64_t residue(const Integer& number) { return residue(number.device(), number.limbs()); }

Integer random_integer(const Harness& harness, std::size_t bits, std::uint32_t seed) {
  return Integer::from_limbs(harness.device(), harness.random_words(bits / 32, seed));
}

Measurement in_milliseconds(std::size_t size, double seconds) { return {seconds * 1e3, size, seconds}; }

template <int log_bits, int log_bits_on_cpu>
Measurement multiply(const Harness& harness) {
  const Device& device = harness.device();
  const std::size_t bits = harness.size(std::size_t{1} << log_bits, 1 << log_bits_on_cpu, 1.6, 2);
  const auto a = harness.random_words(bits / 32, 1);
  const auto b = harness.random_words(bits / 32, 2);
  const auto product = harness.random_words(bits / 16, 3);
  const double seconds = harness.seconds_per_call([&] { limbs::multiply(device, a, b, product); });
  require_right(residue(device, a) * residue(device, b) % residue_prime == residue(device, product));
  return in_milliseconds(bits, seconds);
}

std::size_t newton_bits(const Harness& harness) { return harness.size(1 << 27, 1 << 22, 2, 3); }

Measurement division(const Harness& harness) {
  const std::size_t bits = newton_bits(harness);
  const Integer a = random_integer(harness, 2 * bits, 1);
  const Integer b = random_integer(harness, bits, 2);
  std::optional<Division> result;
  const double seconds = harness.seconds_per_call([&] { result = divide(a, b); });
  require_right((residue(result->quotient) * residue(b) + residue(result->remainder)) % residue_prime == residue(a) &&
                result->remainder < b);
  return in_milliseconds(bits, seconds);
}

Measurement square_root(const Harness& harness) {
  const std::size_t bits = newton_bits(harness);
  const Integer a = random_integer(harness, bits, 1);
  Integer root(harness.device());
  const double seconds = harness.seconds_per_call([&] { root = sqrt(a); });
  const Integer rest = a - root * root;
  require_right((residue(root) * residue(root) + residue(rest)) % residue_prime == residue(a) && rest >= 0 &&
                rest <= 2 * root);
  return in_milliseconds(bits, seconds);
}

Measurement decimal_text(const Harness& harness) {
  const std::size_t bits = newton_bits(harness);
  const Integer a = random_integer(harness, bits, 1);
  std::string text;
  const double seconds = harness.seconds_per_call([&] { text = a.to_string(); });
  std::uint64_t value = 0;
  for (const char digit : text) value = (10 * value + static_cast<std::uint64_t>(digit - '0')) % residue_prime;
  require_right(value == residue(a));
  return in_milliseconds(bits, seconds);
}

// Pi is computed to a power of ten, where its last decimals are published.
template <std::size_t full_digits, std::size_t digits_on_cpu>
Measurement decimals_of_pi(const Harness& harness) {
  constexpr std::array<std::string_view, 7> endings{"2164201989", "5256375678", "5493624646", "5779458151",
                                                    "5348955897", "0187751592", "5275045519"};
  const std::size_t fitting = harness.size(full_digits, digits_on_cpu, 1, 18);
  std::size_t digits = 1000;
  std::size_t ending = 0;
  for (; 10 * digits <= fitting; digits *= 10) ++ending;
  std::string text;
  const double seconds = harness.seconds_per_call([&] { text = pi(harness.device(), digits); });
  require_right(text.size() == digits + 2 && text.starts_with("3.14159") && text.ends_with(endings.at(ending)));
  return {seconds, digits, seconds};
}

}  // namespace

std::vector<Row> integer_rows() {
  return {{"int.add", "GB/s", "bits", add<false>},
          {"int.add.carry", "GB/s", "bits", add<true>},
          {"int.mul.20", "ms", "bits", multiply<20, 20>},
          {"int.mul.24", "ms", "bits", multiply<24, 22>},
          {"int.mul.30", "ms", "bits", multiply<30, 24>},
          {"int.div.27", "ms", "bits", division},
          {"int.sqrt.27", "ms", "bits", square_root},
          {"int.decimal.27", "ms", "bits", decimal_text},
          {"pi.8", "s", "decimals", decimals_of_pi<100'000'000, 100'000>},
          {"pi.9", "s", "decimals", decimals_of_pi<1'000'000'000, 1'000'000>}};
}

}  // namespace portakern::tools
