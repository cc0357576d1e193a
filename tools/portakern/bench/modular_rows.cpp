#include <portakern/integer.hpp>
#include <portakern/modular.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

// By Integer's products and remainders, which share no kernel with the batch.
Integer power_bit_by_bit(const Integer& base, const std::vector<std::uint32_t>& exponent, const Integer& modulus) {
  Integer power(base.device(), 1);
  for (std::size_t bit = 32 * exponent.size(); bit-- > 0;) {
    power = power * ((exponent[bit / 32] >> bit % 32 & 1) != 0 ? power * base : power) % modulus;
  }
  return power;
}

template <std::size_t bits, std::size_t full_count>
Measurement power(const Harness& harness) {
  constexpr std::size_t width = bits / 32;
  const Device& device = harness.device();
  const std::size_t count = harness.size(full_count, full_count * 256 / bits / 256, 4 * width, 16);
  const auto bases = harness.random_words(count * width, 1);
  const auto exponents = harness.random_words(count * width, 2);
  auto odd = device.download(harness.random_words(count * width, 3));
  for (std::size_t i = 0; i < count; ++i) {
    odd[i * width] |= 1;
    odd[i * width + width - 1] |= 1U << 31;
  }
  const auto moduli = device.upload(odd);
  const auto results = device.allocate<std::uint32_t>(count * width);
  const double seconds = harness.seconds_per_call([&] {
    static_cast<void>(powmod(device, {bases, width}, {exponents, width}, {moduli, width}, results));
  });

  const auto last = [&](const View<std::uint32_t>& all) {
    return Integer::from_limbs(device, all.subview(all.size() - width));
  };
  require_right(last(results) == power_bit_by_bit(last(bases), last(exponents).to_limbs(), last(moduli)));
  return {static_cast<double>(count) / seconds / 1e6, count, seconds};
}

}  // namespace

std::vector<Row> modular_rows() {
  return {{"powmod.256", "M/s", "items", power<256, 1 << 20>},
          {"powmod.1024", "M/s", "items", power<1024, 1 << 18>},
          {"powmod.2048", "M/s", "items", power<2048, 1 << 17>}};
}

}  // namespace portakern::tools
