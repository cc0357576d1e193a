#include "lib/scan/scan.hpp"

#include <numeric>

#include "host/arithmetic.hpp"
#include "kernels/scan.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

// An item reads its run one value after another, so a longer one would take more time than another level.
constexpr std::uint32_t run = 24;

void scan(const Program& program, const View<std::uint64_t>& values) {
  const std::uint64_t count = values.size() - 1;
  const std::size_t runs = divide_up(count, run);
  const Grid grid = program.grid_for(runs, 10.0 * run);
  View<std::uint64_t> totals;
  if (runs > 1) {
    totals = program.device().allocate<std::uint64_t>(runs + 1);
    program.launch(grid, kernels::scan_total_runs{.run = run, .count = count, .values = values, .totals = totals});
    scan(program, totals);
  }
  program.launch(grid, kernels::scan_runs{.run = run, .count = count, .totals = totals, .values = values});
}

bool gives_known_answer(const Program& program) {
  std::vector<std::uint64_t> values(run + 2);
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
