#include <portakern/cubehash.hpp>

#include "lib/bench/kernels.hpp"
#include "lib/cubehash/core.hpp"
#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

Measurement x11(const Harness& harness) {
  const Device& device = harness.device();
  const std::size_t count = harness.size(1 << 24, 1 << 18, 64);
  const auto slots = harness.random_words(16 * count, 1);
  int passes = 0;
  const double seconds = harness.seconds_per_call([&] {
    x11_cubehash(device, slots.as<std::uint8_t>());
    ++passes;
  });
  for (const std::size_t slot : sample_places(count)) {
    std::vector<std::uint32_t> expected(16);
    for (std::size_t i = 0; i < 16; ++i) expected[i] = core::random_word(1, 16 * slot + i);
    for (int pass = 0; pass < passes; ++pass) core::x11_cubehash_words(&core::x11_initial_state(), expected.data());
    require_right(device.download(slots.subview(16 * slot, 16)) == expected);
  }
  return {static_cast<double>(count) / seconds / 1e6, count, seconds};
}

}  // namespace

std::vector<Row> hash_rows() { return {{"cubehash.x11", "MH/s", "messages", x11}}; }

}  // namespace portakern::tools
