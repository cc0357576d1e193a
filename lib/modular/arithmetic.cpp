// Launches sums, products and powers.

#include <algorithm>

#include "lib/modular/known.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {
namespace {

void launch_arithmetic(const Teams& teams, const ModularBatch& batch, std::uint32_t operation) {
  teams.program().launch(teams.grid(batch.count, 3), kernels::modular_arithmetic{.plan = teams.plan(batch),
                                                                                 .operation = operation,
                                                                                 .a = batch.a.limbs,
                                                                                 .b = batch.b.limbs,
                                                                                 .moduli = batch.moduli.limbs,
                                                                                 .verdict = batch.verdict,
                                                                                 .results = batch.results});
}

// The host knows only the exponents' width, and plans for the worst length within it.
void launch_powers(const Teams& teams, const ModularBatch& batch, bool is_secret) {
  const auto exponent_bits = static_cast<std::uint32_t>(32 * batch.b.width);
  std::uint32_t steps = 0;
  for (std::uint32_t bits = 1; bits <= exponent_bits; ++bits) {
    steps = std::max(steps, core::power_step_count(bits, core::window_bits(bits, is_secret)));
  }
  const std::size_t slots = core::first_table_slot + (std::size_t{1} << core::window_bits(exponent_bits, is_secret));
  teams.in_waves(batch, slots, is_secret ? Content::secret : Content::plain,
                 [&](const ModularBatch& wave, const View<std::uint32_t>& memory) {
                   teams.in_tasks(wave.count, steps, 1, [&](const Grid& grid, const core::Tasks& tasks) {
                     teams.program().launch(grid, kernels::modular_power{.plan = teams.plan(wave, slots),
                                                                         .tasks = tasks,
                                                                         .secrecy = is_secret ? 1U : 0U,
                                                                         .bases = wave.a.limbs,
                                                                         .exponents = wave.b.limbs,
                                                                         .moduli = wave.moduli.limbs,
                                                                         .memory = memory,
                                                                         .verdict = wave.verdict,
                                                                         .results = wave.results});
                   });
                 });
}

// Modulo 2^k - 1, a power of two stays one, and its exponent counts modulo k.
bool arithmetic_gives_known_answer(const Program& program, const TileShape& shape) {
  const Device& device = program.device();
  const unsigned k = known_bits(shape) - 7;
  const Teams teams(program, shape, known_bits(shape) + core::spare_bits);
  const KnownNumber modulus = known_number(shape, k, -1);
  const ModularBatch product = known_batch(device, known_number(shape, k - 1, -1), known_number(shape, k, -3), modulus);
  launch_arithmetic(teams, product, core::modular_product);
  const ModularBatch power = known_batch(device, known_number(shape, k - 50), {3}, modulus);
  launch_powers(teams, power, false);
  return device.download(product.results) == known_number(shape, 0) &&
         device.download(power.results) == known_number(shape, k - 150);
}

Recipe arithmetic_recipe(const TileShape& shape) {
  return team_recipe("modular", "cl/modular/arithmetic.cl", shape, arithmetic_gives_known_answer);
}

Teams teams_for(const ModularBatch& batch, bool has_exponents) {
  const std::size_t bits = batch.bits(has_exponents);
  const TileShape& shape = fastest_shape(batch.device, bits, batch.count);
  return {Program(batch.device, arithmetic_recipe(shape)), shape, bits + core::spare_bits};
}

}  // namespace

std::vector<Recipe> modular_recipes() {
  std::vector<Recipe> recipes;
  std::ranges::transform(tile_shapes, std::back_inserter(recipes), arithmetic_recipe);
  return recipes;
}

void queue_sums(const ModularBatch& batch) { launch_arithmetic(teams_for(batch, false), batch, core::modular_sum); }

void queue_differences(const ModularBatch& batch) {
  launch_arithmetic(teams_for(batch, false), batch, core::modular_difference);
}

void queue_products(const ModularBatch& batch) {
  launch_arithmetic(teams_for(batch, false), batch, core::modular_product);
}

void queue_powers(const ModularBatch& batch) { launch_powers(teams_for(batch, true), batch, false); }

void queue_secret_powers(const ModularBatch& batch) { launch_powers(teams_for(batch, true), batch, true); }

}  // namespace portakern::detail
