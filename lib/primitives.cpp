// The program that holds a device's primitives against their portable definitions.

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "kernels/primitives.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::core {
#include "cl/primitives/core.cl"
}

namespace portakern::detail {
namespace {

using Words = std::vector<std::uint32_t>;

// A multiple of every group's size.
constexpr std::size_t items = 256;

// Half are all zeros or all ones, which is what finds faults in carries.
Words make_operands() {
  std::mt19937 random;
  Words operands(items * core::primitive_operands);
  for (std::uint32_t& word : operands) {
    const auto kind = random() % 4;
    word = kind == 0 ? 0 : kind == 1 ? ~0U : static_cast<std::uint32_t>(random());
  }
  return operands;
}

bool gives_known_answer(const Program& program) {
  const Words operands = make_operands();
  std::array<std::uint32_t, core::primitive_table_words> table{};
  core::fill_primitive_table(table.data());
  Words expected(items * core::primitive_results);
  Words expected_exchanged;
  const std::size_t widest = program.variant().exchange_width;
  for (std::size_t item = 0; item < items; ++item) {
    const std::uint32_t* const own = &operands[item * core::primitive_operands];
    core::run_primitives(own, table.data(), 1, &expected[item * core::primitive_results]);
    for (const std::size_t width : {widest, std::min<std::size_t>(widest, 4)}) {
      expected_exchanged.push_back(operands[(item / width * width + own[1] % width) * core::primitive_operands]);
    }
  }

  const Device& device = program.device();
  const auto results = device.allocate<std::uint32_t>(expected.size());
  const auto exchanged = device.allocate<std::uint32_t>(expected_exchanged.size());
  program.launch(program.grid_for(items, 1000),
                 kernels::check_primitives{
                     .one = 1U, .operands = device.upload(operands), .results = results, .exchanged = exchanged});
  return device.download(results) == expected && device.download(exchanged) == expected_exchanged;
}

}  // namespace

Recipe primitives_recipe() {
  return {"primitives",
          [](const Variant& variant) { return program_text(variant, "cl/primitives/kernel.cl", {one_lane()}); },
          gives_known_answer};
}

}  // namespace portakern::detail
