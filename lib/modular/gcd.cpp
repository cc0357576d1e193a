// Launches greatest common divisors and inverses.

#include "lib/modular/known.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {
namespace {

// An inverse keeps eight numbers in registers, so the tile is short.
constexpr TileShape gcd_shape{"", 272, true, false};

void launch_gcds(const Program& program, const ModularBatch& batch) {
  const Teams teams(program, gcd_shape, batch.bits() + core::spare_bits);
  program.launch(
      teams.grid(batch.count, 25),
      kernels::gcd_items{.plan = teams.plan(batch), .a = batch.a.limbs, .b = batch.b.limbs, .results = batch.results});
}

void launch_inverses(const Program& program, const ModularBatch& batch) {
  const Teams teams(program, gcd_shape, batch.bits() + core::cofactor_spare_bits);
  program.launch(teams.grid(batch.count, 50), kernels::invert_items{.plan = teams.plan(batch),
                                                                    .marks = batch.flags.empty() ? 0U : 1U,
                                                                    .a = batch.a.limbs,
                                                                    .moduli = batch.moduli.limbs,
                                                                    .verdict = batch.verdict,
                                                                    .results = batch.results,
                                                                    .found = batch.flags});
}

// The gcd of 2^i - 1 and 2^j - 1 is 2^gcd(i, j) - 1, and modulo the first, 2^j has the inverse 2^(i - j).
bool gcd_gives_known_answer(const Program& program, const TileShape& shape) {
  const Device& device = program.device();
  const KnownNumber ones = known_number(shape, 300, -1);
  const ModularBatch gcd = known_batch(device, ones, known_number(shape, 200, -1), ones);
  launch_gcds(program, gcd);
  const ModularBatch inverse = known_batch(device, known_number(shape, 5), ones, ones);
  launch_inverses(program, inverse);
  return device.download(gcd.results) == known_number(shape, 100, -1) &&
         device.download(inverse.results) == known_number(shape, 295) && device.download(inverse.flags).at(0) == 1;
}

}  // namespace

Recipe gcd_recipe() { return team_recipe("gcd", "cl/modular/gcd.cl", gcd_shape, gcd_gives_known_answer); }

void queue_gcds(const ModularBatch& batch) { launch_gcds(Program(batch.device, gcd_recipe()), batch); }

void queue_inverses(const ModularBatch& batch) { launch_inverses(Program(batch.device, gcd_recipe()), batch); }

}  // namespace portakern::detail
