#include "lib/scan/scan.hpp"

#include <numeric>

#include "host/arithmetic.hpp"
#include "kernels/scan.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::core {
#include "cl/scan/tile.cl"
}

namespace portakern::detail {
namespace {

constexpr std::size_t tile = core::scan_tile_counts;

void scan(const Program& program, const View<std::uint64_t>& values) {
  const std::uint64_t count = values.size() - 1;
  const Grid grid{divide_up(count, tile), 30.0 * tile};
  View<std::uint64_t> totals;
  if (grid.groups > 1) {
    totals = program.device().allocate<std::uint64_t>(grid.groups + 1);
    program.launch(grid, kernels::scan_total_tiles{.count = count, .values = values, .totals = totals});
    scan(program, totals);
  }
  program.launch(grid, kernels::scan_tiles{.count = count, .totals = totals, .values = values});
}

bool gives_known_answer(const Program& program) {
  std::vector<std::uint64_t> values(tile + 10);
  std::iota(values.begin(), values.end(), 0xfffffff0);
  const auto on_device = program.device().upload(values);
  scan(program, on_device);
  std::exclusive_scan(values.begin(), values.end(), values.begin(), std::uint64_t{0});
  return program.device().download(on_device) == values;
}

}  // namespace

Recipe scan_recipe() { return {"scan", source_of("cl/scan/scan.cl"), gives_known_answer}; }

void running_sums(const Device& device, const View<std::uint64_t>& values) {
  scan(Program(device, scan_recipe()), values);
}

}  // namespace portakern::detail
