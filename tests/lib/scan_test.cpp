#include "lib/scan/scan.hpp"

#include <numeric>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace portakern::core {
#include "cl/scan/tile.cl"
}

namespace portakern::test {
namespace {

TEST_CASE("running sums equal the standard library's on each side of a run, a tile and a tile of tiles") {
  constexpr std::size_t tile = core::scan_tile_counts;
  for (const std::size_t count : {1UL, 6UL, 7UL, 8UL, tile - 1, tile, tile + 1, 2 * tile, tile * tile + 1}) {
    CAPTURE(count);
    std::vector<std::uint64_t> values(count + 1);
    std::iota(values.begin(), values.end(), 0xfffffff0);
    const Guarded on_device(values, count % 3);
    detail::running_sums(device(), on_device.view());
    std::exclusive_scan(values.begin(), values.end(), values.begin(), std::uint64_t{0});
    CHECK((on_device.content() == values));
  }
}

}  // namespace
}  // namespace portakern::test
