#include <bit>
#include <cmath>

#include <portakern/search.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

constexpr std::size_t expected_hits = 128;

// The library checks each hit, and a count far from the expected one means lost ones.
Measurement measure(const Harness& harness, std::size_t full_count, Puzzle (*puzzle_for)(unsigned zero_bits),
                    std::size_t count_on_cpu = 1 << 23) {
  const std::size_t count = harness.size(full_count, count_on_cpu);
  const Puzzle puzzle = puzzle_for(static_cast<unsigned>(std::countr_zero(count / expected_hits)));
  std::size_t hits = 0;
  const double seconds = harness.seconds_per_call([&] {
    hits = 0;
    search_all(harness.device(), puzzle, {0, count}, [&](const Hit&) { ++hits; });
  });
  require_right(std::abs(static_cast<double>(hits) - expected_hits) < 3.5 * std::sqrt(expected_hits));
  return {static_cast<double>(count) / seconds / 1e9, count, seconds};
}

Measurement amoveo(const Harness& harness) {
  return measure(harness, std::size_t{1} << 33,
                 [](unsigned zero_bits) { return amoveo_puzzle(some_bytes(32), some_bytes(15), 256 * zero_bits - 1); });
}

BitcoinTarget target_with(unsigned zero_bits) {
  BitcoinTarget target;
  target.bytes.at((zero_bits - 1) / 8) = static_cast<std::uint8_t>(0x80 >> (zero_bits - 1) % 8);
  return target;
}

Measurement bitcoin(const Harness& harness) {
  return measure(harness, std::size_t{1} << 32,
                 [](unsigned zero_bits) { return bitcoin_puzzle(some_bytes(80), target_with(zero_bits)); });
}

Measurement x11(const Harness& harness) {
  const auto puzzle_for = [](unsigned zero_bits) { return dash_puzzle(some_bytes(80), target_with(zero_bits)); };
  Measurement found = measure(harness, 1 << 26, puzzle_for, 1 << 16);
  found.value *= 1e3;
  return found;
}

Measurement decimal(const Harness& harness) {
  return measure(harness, std::size_t{1} << 33, [](unsigned zero_bits) {
    return Puzzle{.prefix = some_bytes(64), .nonce = {NonceFormat::decimal}, .test = ZeroBits{zero_bits}};
  });
}

// No fast build has this layout.
Measurement general(const Harness& harness) {
  return measure(harness, std::size_t{1} << 32, [](unsigned zero_bits) {
    return Puzzle{HashFunction::sha256(), some_bytes(27), {NonceFormat::hex}, some_bytes(9), ZeroBits{zero_bits}};
  });
}

}  // namespace

std::vector<Row> search_rows() {
  return {{"search.amoveo", "GH/s", "nonces", amoveo},
          {"search.bitcoin", "GH/s", "nonces", bitcoin},
          {"search.decimal", "GH/s", "nonces", decimal},
          {"search.general", "GH/s", "nonces", general},
          {"search.x11", "MH/s", "nonces", x11}};
}

}  // namespace portakern::tools
