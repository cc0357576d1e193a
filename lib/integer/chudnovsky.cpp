// Binary splitting. For a run of terms, P and Q are the products of their p(k) and q(k), and T / Q is their sum, as if
// the series began with them. cl/integer/chudnovsky.cl defines the terms.

#include "lib/integer/chudnovsky.hpp"
#include "kernels/integer.hpp"

#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "host/arithmetic.hpp"
#include "lib/integer/checks.hpp"
#include "lib/integer/multiply.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr double bits_per_term = 47.11;  // p(k) / q(k) is below 2^-47.11.
constexpr double spare_bits = 64;        // T / Q is below 2^12, and each run's cut adds one error.

// Terms `first` to first + count - 1. The first is odd, and the count is a power of two.
struct Run {
  std::size_t first;
  std::size_t count;

  // Bounds for a node of `terms` terms: p(k) < 72 k^3 and q(k) < 2^53.29 k^3.
  [[nodiscard]] std::size_t p_limbs(std::size_t terms) const { return limbs_for(bits(terms, 6.17)); }
  [[nodiscard]] std::size_t q_limbs(std::size_t terms) const { return limbs_for(bits(terms, 53.29)); }
  [[nodiscard]] std::size_t t_limbs(std::size_t terms) const { return limbs_for(bits(terms, 53.29) + 12); }
  [[nodiscard]] double bits(std::size_t terms, double factor_bits) const {
    return static_cast<double>(terms) * (factor_bits + 3 * std::log2(static_cast<double>(first + count)));
  }
};

// One level of a run's tree.
struct Nodes {
  Batch p;
  Batch q;
  Batch t;
  std::size_t q_zeros = 0;  ///< The low limbs that are zero in every Q, and that `q` leaves out.
};

Nodes make_leaves(const Program& program, const Run& run) {
  const auto count = static_cast<std::uint32_t>(run.count / 2);
  const auto p_limbs = static_cast<std::uint32_t>(run.p_limbs(2));
  const auto q_limbs = static_cast<std::uint32_t>(run.q_limbs(2));
  const auto t_limbs = static_cast<std::uint32_t>(run.t_limbs(2));
  const auto allocate = [&](std::size_t limbs) { return program.device().allocate<std::uint32_t>(count * limbs); };
  const Result p = allocate(p_limbs);
  const Result q = allocate(q_limbs);
  const Result t = allocate(t_limbs);
  program.launch(program.grid_for(count, 1000),
                 kernels::chudnovsky_leaves{.first_term = static_cast<std::uint32_t>(run.first),
                                            .leaf_count = count,
                                            .p_limbs = p_limbs,
                                            .p = p,
                                            .q_limbs = q_limbs,
                                            .q = q,
                                            .t_limbs = t_limbs,
                                            .t = t});
  return {{p, p_limbs, p_limbs}, {q, q_limbs, q_limbs}, {t, t_limbs, t_limbs}};
}

// Joins neighbours into nodes of `terms` terms. Each of the four products is one batch.
void join_pairs(const Device& device, const Run& run, std::size_t terms, Nodes& nodes) {
  const std::size_t count = run.count / terms;
  nodes.t =
      products(device, nodes.p.even(), nodes.t.odd(), count, run.t_limbs(terms),
               products(device, nodes.t.even(), nodes.q.odd(), count, nodes.t.limbs + nodes.q.limbs), nodes.q_zeros);
  const Batch q = products(device, nodes.q.even(), nodes.q.odd(), count, run.q_limbs(terms) - 2 * nodes.q_zeros);
  // Each q(k) has 15 twos beside those of k^3, and the k of a node have at least terms - 1.
  const std::size_t zeros = (18 * terms - 3) / 32;
  const std::size_t new_zeros = zeros - 2 * std::exchange(nodes.q_zeros, zeros);
  nodes.q = {q.view.subview(new_zeros), q.limbs - new_zeros, q.stride};
  nodes.p = products(device, nodes.p.even(), nodes.p.odd(), count, run.p_limbs(terms));
}

// A few runs, and not one tree: they fit the count of terms closely, need a quarter of the memory, and can be joined
// at no more than the precision that is wanted, where the whole tree's numbers would be three times as long.
std::vector<Run> plan_runs(std::size_t bits) {
  const auto needed = static_cast<std::size_t>((static_cast<double>(bits) + spare_bits) / bits_per_term) + 1;
  const std::size_t longest =
      std::clamp<std::size_t>(std::bit_ceil(needed), 16, std::max<std::size_t>(std::bit_floor(needed) / 4, 1024));
  const std::size_t terms = round_up(needed, longest / 8);
  std::vector<Run> runs;
  for (std::size_t done = 0; done < terms; done += runs.back().count) {
    runs.push_back({done + 1, std::min(longest, std::bit_floor(terms - done))});
  }
  return runs;
}

// Keeps `bits` bits of the denominator, or a few more.
Fraction cut(const Fraction& fraction, double bits) {
  const std::size_t limbs = fraction.denominator.limbs().size();
  const std::size_t dropped = limbs - std::min(limbs, limbs_for(bits) + 1);
  return {fraction.numerator >> 32 * dropped, fraction.denominator >> 32 * dropped};
}

// The leaf of terms 1 and 2.
bool series_gives_known_answer(const Program& program) {
  const Nodes leaf = make_leaves(program, {1, 2});
  const auto holds = [&](const Batch& batch, const std::vector<std::uint32_t>& limbs) {
    return program.device().download(batch.view) == limbs;
  };
  return holds(leaf.p, {1155}) && holds(leaf.q, {0x0, 0x151fd5c2, 0xe046fa37, 0x2f32}) &&
         holds(leaf.t, {0x30b67149, 0x5cd574e3, 0xca3aa1, 0, 0});
}

}  // namespace

Recipe chudnovsky_recipe() { return {"chudnovsky", source_of("cl/integer/chudnovsky.cl"), series_gives_known_answer}; }

Fraction sum_chudnovsky_series(const Device& device, std::size_t bits, const std::function<void(double)>& on_step) {
  const Program program(device, chudnovsky_recipe());
  const std::vector<Run> runs = plan_runs(bits);
  const auto all_terms = static_cast<double>(runs.back().first + runs.back().count - 1);

  // From the last run to the first: `tail` is T / Q of all terms from the run on.
  Fraction tail{Integer(device), Integer(device, 1)};
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const auto terms_before = static_cast<double>(run->first - 1);
    const auto run_terms = static_cast<double>(run->count);
    Nodes nodes = make_leaves(program, *run);
    for (std::size_t terms = 4; terms <= run->count; terms *= 2) {
      join_pairs(device, *run, terms, nodes);
      const double run_share = std::log2(static_cast<double>(terms)) / (std::log2(run_terms) + 2);
      on_step(1 - (terms_before + run_terms * (1 - run_share)) / all_terms);
    }
    const auto root = [&](const Batch& batch) { return Integer::take(device, batch.front(), false); };
    tail.numerator = root(nodes.t) * tail.denominator + root(nodes.p) * tail.numerator;
    tail.denominator = tail.denominator * root(nodes.q) << 32 * nodes.q_zeros;
    nodes = {};
    tail = cut(tail, spare_bits + std::max(static_cast<double>(bits) - bits_per_term * terms_before, 0.0));
  }
  return {tail.denominator * 13591409 - tail.numerator, tail.denominator};  // Term 0, less the others.
}

}  // namespace portakern::detail
