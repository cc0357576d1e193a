#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/bench.hpp"
#include "lib/diagnostics.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr std::uint32_t group_words = 1024;

void launch_random(const Program& program, std::uint32_t seed, const View<std::uint32_t>& words) {
  program.launch(
      {divide_up(words.size(), group_words), 20.0 * group_words},
      kernels::bench_random{.seed = seed, .group_words = group_words, .count = words.size(), .words = words});
}

void launch_alu(const Program& program, std::uint32_t turns, const View<const std::uint32_t>& in,
                const View<std::uint32_t>& out) {
  const Variant& variant = program.variant();
  const Grid grid{in.size() / variant.group_size / variant.word_lanes,
                  diagnostics::alu_operations_per_turn * turns * variant.group_size};
  program.launch(grid, kernels::bench_alu{.turns = turns, .in = in, .out = out});
}

void launch_copy(const Program& program, const View<const std::uint32_t>& in, const View<std::uint32_t>& out) {
  program.launch({divide_up(in.size(), group_words), 2.0 * group_words},
                 kernels::bench_copy{.group_words = group_words, .count = in.size(), .in = in, .out = out});
}

bool gives_known_answer(const Program& program) {
  const auto words = program.device().allocate<std::uint32_t>(256);
  const auto copy = program.device().allocate<std::uint32_t>(words.size());
  launch_random(program, 1, words);
  launch_alu(program, 1, words, words);
  launch_copy(program, words, copy);
  std::vector<std::uint32_t> expected(words.size());
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = core::rotate_and_xor(core::random_word(1, i), 1);
  return program.device().download(copy) == expected;
}

}  // namespace

Recipe bench_recipe() { return {"bench", source_of("cl/bench/kernels.cl"), gives_known_answer}; }

}  // namespace portakern::detail

namespace portakern::diagnostics {

using namespace detail;

void fill_random(const Device& device, std::uint32_t seed, const View<std::uint32_t>& words) {
  launch_random(Program(device, bench_recipe()), seed, words);
}

void run_alu(const Device& device, std::uint32_t turns, const View<const std::uint32_t>& in,
             const View<std::uint32_t>& out) {
  launch_alu(Program(device, bench_recipe()), turns, in, out);
}

void run_copy(const Device& device, const View<const std::uint32_t>& in, const View<std::uint32_t>& out) {
  launch_copy(Program(device, bench_recipe()), in, out);
}

void run_link(const Device& device, std::span<const std::byte> from, const View<std::byte>& uploaded,
              const View<const std::byte>& downloaded, std::span<std::byte> to) {
  device.finish();
  Runtime& runtime = device.runtime();
  const Runtime::SideQueues& sides = runtime.side_queues();
  const DrainOnError guard(runtime);
  sides.upload->write(from, uploaded.region());
  const auto written = sides.upload->mark();
  sides.download->read(downloaded.region(), to);
  runtime.wait(*sides.download->mark());
  runtime.wait(*written);
}

}  // namespace portakern::diagnostics
