#include <algorithm>
#include <cstring>

#include <portakern/limbs.hpp>

#include "lib/diagnostics.hpp"
#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

Measurement alu(const Harness& harness) {
  constexpr std::uint32_t turns = 256;
  const Device& device = harness.device();
  const std::size_t count = harness.size(1 << 22, 1 << 16, 4, 2);
  const auto in = harness.random_words(count, 1);
  const auto out = harness.random_words(count, 2);
  const double seconds = harness.seconds_per_call([&] { diagnostics::run_alu(device, turns, in, out); });
  for (const std::size_t i : sample_places(count)) {
    require_right(device.download(out.subview(i, 1))[0] == core::rotate_and_xor(core::random_word(1, i), turns));
  }
  return {static_cast<double>(count) * turns * diagnostics::alu_operations_per_turn / seconds / 1e12, count, seconds};
}

Measurement copy(const Harness& harness) {
  const Device& device = harness.device();
  const std::size_t size = harness.size(1 << 30, 1 << 28, 1, 2);
  const auto in = harness.random_words(size / 4, 1);
  const auto out = harness.random_words(size / 4, 2);
  const double seconds = harness.seconds_per_call([&] { diagnostics::run_copy(device, in, out); });
  require_right(std::is_eq(limbs::compare(device, in, out)));
  return {2 * static_cast<double>(size) / seconds / 1e9, size, seconds};
}

Measurement link(const Harness& harness) {
  const Device& device = harness.device();
  const std::size_t size = harness.size(1 << 28, 1 << 27, 1, 2);
  const auto uploaded = harness.random_words(size / 4, 1);
  const auto downloaded = harness.random_words(size / 4, 2);
  const auto from = device.allocate_pinned<std::byte>(size);
  const auto to = device.allocate_pinned<std::byte>(size);
  device.copy(downloaded.as<std::byte>(), from);
  std::memset(to.data(), 0, size);
  const double seconds = harness.seconds_per_call(
      [&] { diagnostics::run_link(device, from, uploaded.as<std::byte>(), downloaded.as<std::byte>(), to); });
  require_right(std::memcmp(from.data(), to.data(), size) == 0 &&
                std::is_eq(limbs::compare(device, uploaded, downloaded)));
  return {static_cast<double>(size) / seconds / 1e9, size, seconds};
}

}  // namespace

std::vector<Row> ceiling_rows() {
  return {{"ceiling.alu", "Tops/s", "words", alu},
          {"ceiling.copy", "GB/s", "bytes", copy},
          {"ceiling.link", "GB/s", "bytes", link}};
}

}  // namespace portakern::tools
