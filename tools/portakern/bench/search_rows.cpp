#include <bit>
#include <numeric>

#include <portakern/search.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {
namespace {

Measurement amoveo(const Harness& harness) {
  const std::size_t count = harness.size(std::size_t{1} << 33, 1 << 23);
  // The range is expected to hold 128 hits. The library checks each, and a count far from that means lost ones.
  const auto zero_bits = static_cast<std::uint32_t>(std::countr_zero(count / 128));
  Puzzle puzzle{std::vector<std::uint8_t>(47), {8}, {256 * zero_bits - 1}};
  std::iota(puzzle.prefix.begin(), puzzle.prefix.end(), std::uint8_t{1});
  std::size_t hits = 0;
  const double seconds = harness.seconds_per_call([&] {
    hits = 0;
    search_all(harness.device(), puzzle, {0, count}, [&](const Hit&) { ++hits; });
  });
  require_right(hits > 88 && hits < 168);
  return {static_cast<double>(count) / seconds / 1e9, count, seconds};
}

}  // namespace

std::vector<Row> search_rows() { return {{"search.amoveo", "GH/s", "nonces", amoveo}}; }

}  // namespace portakern::tools
