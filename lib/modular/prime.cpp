// Launches the prime test's three stages. Each lists what it lets pass, so that the next has full groups.

#include <algorithm>

#include "lib/modular/known.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {
namespace {

// A divisor pays while it costs less than the share of a strong test that it saves, and that test grows the faster.
std::span<const std::uint32_t> divisors_for(std::size_t width) {
  static const std::vector<std::uint32_t> odd_primes = [] {
    std::vector<std::uint32_t> primes;
    for (std::uint32_t odd = 3; odd < 4096; odd += 2) {
      if (std::ranges::none_of(primes, [&](std::uint32_t prime) { return odd % prime == 0; })) primes.push_back(odd);
    }
    return primes;
  }();
  return std::span(odd_primes).first(std::min(12 * width, odd_primes.size()));
}

// The host does not wait for the lists' lengths. Groups past their ends stop at once.
void launch_tests(const Teams& teams, const ModularBatch& batch) {
  const Program& program = teams.program();
  const Device& device = batch.device;
  const std::size_t width = batch.moduli.width;
  const auto divisors = device.runtime().send(divisors_for(width));
  // A candidate may be a key's prime.
  teams.in_waves(batch, core::lucas_slots, Content::secret,
                 [&](const ModularBatch& wave, const View<std::uint32_t>& memory) {
                   const core::ModularPlan plan = teams.plan(wave, core::lucas_slots);
                   const auto sieved = device.allocate<std::uint32_t>(1 + wave.count);
                   const auto passed = device.allocate<std::uint32_t>(1 + wave.count);
                   device.zero(sieved.first(1));
                   device.zero(passed.first(1));
                   program.launch(program.grid_for(wave.count, static_cast<double>(divisors.size() * (8 * width + 20))),
                                  kernels::sieve_items{.plan = plan,
                                                       .prime_count = static_cast<std::uint32_t>(divisors.size()),
                                                       .primes = divisors,
                                                       .numbers = wave.moduli.limbs,
                                                       .list = sieved,
                                                       .results = wave.flags});
                   teams.in_tasks(wave.count, 32 * width, 1.5, [&](const Grid& grid, const core::Tasks& tasks) {
                     program.launch(grid, kernels::test_base_two{.plan = plan,
                                                                 .tasks = tasks,
                                                                 .numbers = wave.moduli.limbs,
                                                                 .list = sieved,
                                                                 .memory = memory,
                                                                 .passed = passed});
                   });
                   teams.in_tasks(wave.count, 32 * width, 3, [&](const Grid& grid, const core::Tasks& tasks) {
                     program.launch(grid, kernels::test_lucas{.plan = plan,
                                                              .tasks = tasks,
                                                              .numbers = wave.moduli.limbs,
                                                              .list = passed,
                                                              .memory = memory,
                                                              .results = wave.flags});
                   });
                 });
}

// A prime, a composite that passes the sieve, and one that passes base 2 as well. They are short,
// since each bit is a step.
bool prime_gives_known_answer(const Program& program, const TileShape& shape) {
  const Device& device = program.device();
  const KnownNumber numbers{2003, 43 * 47, 53 * 157};
  const ModularBatch batch{.device = device,
                           .moduli = {device.upload(numbers), 1},
                           .count = numbers.size(),
                           .flags = device.allocate<std::uint8_t>(numbers.size())};
  launch_tests(Teams(program, shape, shape.has_teams ? shape.bits + 32 : shape.bits), batch);
  return device.download(batch.flags) == std::vector<std::uint8_t>{1, 0, 0};
}

Recipe prime_recipe(const TileShape& shape) {
  return team_recipe("prime", "cl/modular/prime.cl", shape, prime_gives_known_answer);
}

}  // namespace

std::vector<Recipe> prime_recipes() {
  std::vector<Recipe> recipes;
  std::ranges::transform(tile_shapes, std::back_inserter(recipes), prime_recipe);
  return recipes;
}

void queue_prime_tests(const ModularBatch& batch) {
  // Of random odd numbers, about one in six passes the sieve.
  const TileShape& shape = fastest_shape(batch.device, batch.bits(), batch.count / 6);
  launch_tests(Teams(Program(batch.device, prime_recipe(shape)), shape, batch.bits() + core::spare_bits), batch);
}

}  // namespace portakern::detail
