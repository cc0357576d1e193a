#include "lib/integer/transform.hpp"

#include <bit>
#include <vector>

#include "host/arithmetic.hpp"
#include "host/region.hpp"
#include "host/runtime.hpp"
#include "kernels/integer.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

using core::prime_at;

constexpr std::array<std::uint32_t, PRIME_COUNT> generators{5, 31, 13};
constexpr std::size_t words_per_twiddle = 2 * 2 * PRIME_COUNT;  // A Factor for each direction and prime.
constexpr double operations_per_pass = 16.0 * TILE_ROWS * 50;

std::uint32_t times(std::uint64_t a, std::uint64_t b, std::uint32_t p) {
  return static_cast<std::uint32_t>(a % p * b % p);
}

std::uint32_t power(std::uint32_t base, std::uint32_t exponent, std::uint32_t p) {
  std::uint32_t result = 1;
  for (; exponent != 0; exponent >>= 1, base = times(base, base, p)) {
    if (exponent % 2 != 0) result = times(result, base, p);
  }
  return result;
}

std::uint32_t inverse(std::uint32_t value, std::uint32_t p) { return power(value, p - 2, p); }

// The kernels leave each residue times 2^(levels + 1) / 2^32.
std::uint32_t unscaling(unsigned levels, std::uint32_t p) { return power(2, 31 - levels, p); }

// In the order of column_of_residues.
std::array<core::Factor, 6> make_garner_factors(unsigned levels) {
  const std::uint32_t p0 = prime_at(0);
  const std::uint32_t p1 = prime_at(1);
  const std::uint32_t p2 = prime_at(2);
  const std::uint32_t over_p0 = inverse(p0, p1);
  const std::uint32_t over_p0_p1 = inverse(times(p0, p1, p2), p2);
  return {
      core::make_factor(unscaling(levels, p0), p0), core::make_factor(times(unscaling(levels, p1), over_p0, p1), p1),
      core::make_factor(p1 - over_p0, p1),          core::make_factor(times(unscaling(levels, p2), over_p0_p1, p2), p2),
      core::make_factor(p2 - over_p0_p1, p2),       core::make_factor(p2 - inverse(p1, p2), p2)};
}

const std::array<core::Factor, 6>& garner_factors(unsigned levels) {
  static const auto all = [] {
    std::array<std::array<core::Factor, 6>, MOST_TRANSFORM_LEVELS + 1> factors{};
    for (unsigned i = 0; i <= MOST_TRANSFORM_LEVELS; ++i) factors.at(i) = make_garner_factors(i);
    return factors;
  }();
  return all.at(levels);
}

std::size_t twiddle_words(const TransformShape& shape) {
  return words_per_twiddle << std::max(shape.levels, TILE_LEVELS);
}

void make_twiddles(const Program& program, const Result& tables) {
  const std::size_t count = tables.size() / words_per_twiddle;
  for (std::uint32_t table = 0; table < 2 * PRIME_COUNT; ++table) {
    const std::uint32_t p = prime_at(table / 2);
    const std::uint32_t root = power(generators.at(table / 2), (p - 1) >> (MOST_TRANSFORM_LEVELS + 1), p);
    program.launch(
        program.grid_for(count, 400),
        kernels::ntt_make_twiddles{.p = p,
                                   .root = times(std::uint64_t{1} << 32, table % 2 == 0 ? root : inverse(root, p), p),
                                   .table = tables.subview(2 * count * table)});
  }
}

struct Pass {
  std::uint32_t depth;
  std::uint32_t levels;
};

// The first pass takes the odd levels, since its rows lie furthest apart.
std::vector<Pass> outer_passes(const TransformShape& shape, unsigned pass_levels) {
  std::vector<Pass> passes;
  for (unsigned depth = 0; depth + TILE_LEVELS < shape.levels;) {
    const unsigned levels = (shape.levels - TILE_LEVELS - depth - 1) % pass_levels + 1;
    passes.push_back({depth, levels});
    depth += levels;
  }
  return passes;
}

Grid pass_grid(const TransformShape& shape, const Pass& pass, std::size_t transforms) {
  const std::size_t strips = divide_up(shape.points() >> pass.depth, std::size_t{TILE_ROWS} * TILE_COLUMNS);
  return {PRIME_COUNT * strips * transforms << pass.depth, operations_per_pass};
}

Residues convolve_with(const Program& program, const Operand& tables, const Batch& a, const Batch& b, std::size_t count,
                       const TransformShape& shape, unsigned pass_levels) {
  const bool squares = distance_between(a.view, b.view) == 0 && a.view.size() == b.view.size() && a.limbs == b.limbs &&
                       a.stride == b.stride;
  const std::size_t b_count = squares ? 0 : b.stride == 0 ? 1 : count;
  const std::vector<Pass> passes = outer_passes(shape, pass_levels);
  const std::size_t tile_points = TILE_ROWS * shape.width;
  // Without an outer pass, only the products are stored.
  const std::size_t plane = round_up((passes.empty() ? count : count + b_count) * shape.points(), tile_points);

  Residues residues{program.device().allocate<std::uint32_t>(PRIME_COUNT * plane),
                    static_cast<std::uint32_t>(shape.points()), static_cast<std::uint32_t>(plane),
                    garner_factors(shape.levels)};
  const core::Transform transform{shape.width,
                                  shape.levels,
                                  static_cast<std::uint32_t>(count),
                                  static_cast<std::uint32_t>(b_count),
                                  residues.plane,
                                  static_cast<std::uint32_t>(tables.size() / words_per_twiddle)};
  for (const Pass& pass : passes) {
    program.launch(pass_grid(shape, pass, count + b_count), kernels::ntt_forward_levels{.transform = transform,
                                                                                        .depth = pass.depth,
                                                                                        .levels = pass.levels,
                                                                                        .tables = tables,
                                                                                        .a_numbers = a.numbers(),
                                                                                        .a = a.view,
                                                                                        .b_numbers = b.numbers(),
                                                                                        .b = b.view,
                                                                                        .work = residues.work});
  }
  program.launch({PRIME_COUNT * divide_up(count * shape.points(), tile_points), 4 * operations_per_pass},
                 kernels::ntt_multiply_tiles{.transform = transform,
                                             .tables = tables,
                                             .a_numbers = a.numbers(),
                                             .a = a.view,
                                             .b_numbers = b.numbers(),
                                             .b = b.view,
                                             .work = residues.work});
  for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass) {
    program.launch(pass_grid(shape, *pass, count), kernels::ntt_inverse_levels{.transform = transform,
                                                                               .depth = pass->depth,
                                                                               .levels = pass->levels,
                                                                               .tables = tables,
                                                                               .work = residues.work});
  }
  return residues;
}

// The square of n limbs that are all ones has columns 1, 2, ... n, ... 2, 1 times the square of one such limb.
bool squares_all_ones(const Program& program, const TransformShape& shape) {
  const Device& device = program.device();
  const auto tables = device.allocate<std::uint32_t>(twiddle_words(shape));
  make_twiddles(program, tables);
  const Batch ones = Batch::single(device.upload(std::vector<std::uint32_t>(shape.points() / 2, ~0U)));
  const Residues residues = convolve_with(program, tables, ones, ones, 1, shape, TILE_LEVELS);

  const std::vector<std::uint32_t> work = device.download(residues.work.first(PRIME_COUNT * residues.plane));
  for (std::uint32_t prime = 0; prime < PRIME_COUNT; ++prime) {
    const std::uint32_t p = prime_at(prime);
    const std::uint32_t unit = times(std::uint64_t{~0U} * ~0U, inverse(unscaling(shape.levels, p), p), p);
    for (std::size_t i = 1; i <= shape.points(); ++i) {
      if (work.at(prime * residues.plane + i - 1) != times(std::min(i, shape.points() - i), unit, p)) return false;
    }
  }
  return true;
}

// With outer levels, and without. PoCL 3.1's vectoriser gets the second wrong in groups of 256.
bool transform_gives_known_answer(const Program& program) {
  return squares_all_ones(program, {10, TILE_LEVELS + 1}) && squares_all_ones(program, {16, 5});
}

}  // namespace

Recipe transform_recipe() { return {"transform", source_of("cl/integer/transform.cl"), transform_gives_known_answer}; }

TransformShape TransformShape::for_columns(std::size_t columns) {
  const auto levels = std::max(1U, static_cast<unsigned>(std::bit_width(divide_up(columns, TILE_COLUMNS) - 1)));
  return {std::max(10U, static_cast<unsigned>(round_up(divide_up(columns, std::size_t{1} << levels), 2))), levels};
}

Residues convolve(const Device& device, const Batch& a, const Batch& b, std::size_t count, const TransformShape& shape,
                  unsigned pass_levels) {
  const Program program(device, transform_recipe());
  const Operand tables(device.runtime().table(&generators, 4 * twiddle_words(shape),
                                              [&](const Region& fresh) { make_twiddles(program, Result(fresh)); }));
  return convolve_with(program, tables, a, b, count, shape, pass_levels);
}

}  // namespace portakern::detail
