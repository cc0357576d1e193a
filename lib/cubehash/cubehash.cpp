#include <portakern/hash_function.hpp>

#include <fmt/format.h>

#include "lib/cubehash/core.hpp"
#include "lib/hash/batch.hpp"
#include "lib/hash/kind.hpp"
#include "lib/recipes.hpp"
#include "lib/search/programs.hpp"

namespace portakern {

#define HASH "cl/cubehash/hash.cl"

namespace core {
struct CubeHashText {
#include "cl/hash/padding.cl"
};
}  // namespace core

using namespace detail;

namespace {

constexpr double operations_per_round = 64;
constexpr double operations_per_load = 100;
constexpr HashKind kind = kind_of<core::CubeHashText>(cubehash_recipe, cubehash_search_recipe);

// Odd in every way, and quick.
constexpr CubeHashParameters known_answer_parameters{2, 3, 37, 3, 504};

void check(const CubeHashParameters& p, const std::string& name) {
  for (const unsigned rounds : {p.initial_rounds, p.block_rounds, p.final_rounds}) {
    if (rounds == 0) throw BadArgument(fmt::format("{} has a count of rounds that is 0; each is 1 or more", name));
    if (rounds > CubeHashParameters::max_rounds) {
      throw LimitExceeded(
          fmt::format("{} has {} rounds; the limit is {}", name, rounds, CubeHashParameters::max_rounds));
    }
  }
  if (p.block_bytes < 1 || p.block_bytes > 128) {
    throw BadArgument(fmt::format("{} has blocks of {} bytes; they can have 1 to 128", name, p.block_bytes));
  }
  if (p.digest_bits < 8 || p.digest_bits > 512 || p.digest_bits % 8 != 0) {
    throw BadArgument(
        fmt::format("{} has a digest of {} bits; it can have 8 to 512, in whole bytes", name, p.digest_bits));
  }
}

}  // namespace

Recipe detail::cubehash_recipe() {
  return {"cubehash", [](const Variant& variant) { return batch_source(variant, "cl/cubehash/hash.cl"); },
          [](const Program& program) {
            return hashes_known_batch(program, HashFunction::cubehash(known_answer_parameters));
          }};
}

Recipe detail::cubehash_search_recipe() {
  return {"search-cubehash", [](const Variant& variant) { return search_source(variant, "cl/cubehash/hash.cl"); },
          [](const Program& program) {
            return finds_known_hits(program, HashFunction::cubehash(known_answer_parameters));
          }};
}

HashFunction HashFunction::cubehash(const CubeHashParameters& parameters) {
  const auto [initial_rounds, block_rounds, block_bytes, final_rounds, digest_bits] = parameters;
  HashPlan plan{
      fmt::format("cubehash{}+{}/{}+{}-{}", initial_rounds, block_rounds, block_bytes, final_rounds, digest_bits),
      &kind,
      {},
      operations_per_round * block_rounds + operations_per_load,
      operations_per_round * final_rounds};
  check(parameters, plan.name);
  core::cubehash_start(plan.setup.initial, initial_rounds, block_rounds, block_bytes, digest_bits / 8);
  plan.setup.block_bytes = block_bytes;
  plan.setup.digest_bytes = digest_bits / 8;
  plan.setup.block_rounds = block_rounds;
  plan.setup.final_rounds = final_rounds;
  return HashFunction(plan);
}

}  // namespace portakern
