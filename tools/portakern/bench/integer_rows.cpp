#include <array>

#include <portakern/limbs.hpp>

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

}  // namespace

std::vector<Row> integer_rows() {
  return {{"int.add", "GB/s", "bits", add<false>}, {"int.add.carry", "GB/s", "bits", add<true>}};
}

}  // namespace portakern::tools
