#include "lib/search/programs.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "lib/hash/chain.hpp"
#include "lib/hash/engine.hpp"
#include "lib/recipes.hpp"
#include "lib/search/candidates.hpp"

namespace portakern::detail {
namespace {

using ShapeWords = std::array<std::uint32_t, sizeof(core::SearchShape) / 4>;

std::vector<std::uint8_t> filler(std::size_t size) { return std::vector<std::uint8_t>(size, 0x5a); }

// A layout that has a build of its own, for the function of its sample.
struct FastLayout {
  std::string_view name;
  core::SearchShape shape;
  std::uint64_t turn_words;
  Puzzle (*sample)();
};

constexpr std::array<FastLayout, 3> fast_layouts{{
    {"search-amoveo",
     {.blocks = 1, .radix = 256, .reversed = 0, .tests_last_word = 0},
     1 << 13,
     [] { return amoveo_puzzle(filler(32), filler(15), 256); }},
    {"search-bitcoin",
     {.blocks = 1, .radix = 256, .reversed = 1, .tests_last_word = 1},
     1 << 3,
     [] { return bitcoin_puzzle(filler(80), {{0x80}}); }},
    {"search-decimal",
     {.blocks = 1, .radix = 10, .reversed = 0, .tests_last_word = 0},
     0b11111,
     [] { return Puzzle{.prefix = filler(64), .nonce = {NonceFormat::decimal}, .test = ZeroBits{1}}; }},
}};

// About half of the nonces are candidates.
bool finds_half(const Program& program, const Puzzle& puzzle) {
  constexpr std::uint64_t from = 1'234'567'895;
  constexpr std::uint32_t count = 12;
  const CheckedPuzzle checked(puzzle);
  std::vector<std::uint64_t> expected;
  for (std::uint64_t nonce = from; nonce < from + count; ++nonce) {
    if (checked.is_candidate(checked.digest_for(nonce))) expected.push_back(nonce);
  }
  return DeviceSearcher(program, checked, count).find(from, count) == expected;
}

Recipe fast_recipe(const FastLayout& layout) {
  const auto source = [&layout](const Variant& variant) {
    const HashPlan plan = layout.sample().function.plan();
    return program_text(
        variant, "cl/search/search.cl",
        {hash_file(*plan.kind),
         fixed_parameters(plan.parameters),
         {"FIXED_SHAPE", fmt::format("{{{}}}", fmt::join(std::bit_cast<ShapeWords>(layout.shape), ", "))},
         {"TURN_WORDS", std::to_string(layout.turn_words)}});
  };
  return {std::string(layout.name), source,
          [&layout](const Program& program) { return finds_half(program, layout.sample()); }};
}

Recipe general_recipe(const HashKind& kind) {
  const auto source = [&kind](const Variant& variant) {
    std::vector parameters{hash_file(kind)};
    if (kind.chain != nullptr) parameters.push_back({"FILLS_SLOTS", std::string("1")});
    return program_text(variant, "cl/search/search.cl", parameters);
  };
  return {fmt::format("search-{}", kind.name), source, [&kind](const Program& program) {
            return finds_half(program, {kind.sample(), filler(31), {NonceFormat::hex}, filler(20), ZeroBits{1}});
          }};
}

}  // namespace

std::vector<Recipe> search_recipes(const HashKind& kind) {
  std::vector<Recipe> recipes{general_recipe(kind)};
  for (const FastLayout& layout : fast_layouts) {
    if (layout.sample().function.plan().kind == &kind) recipes.push_back(fast_recipe(layout));
  }
  if (kind.chain != nullptr) add_recipes(later_recipes(kind), recipes);
  return recipes;
}

Recipe recipe_for(const HashPlan& plan, const Segment& segment) {
  for (const FastLayout& layout : fast_layouts) {
    if (std::bit_cast<ShapeWords>(layout.shape) != std::bit_cast<ShapeWords>(segment.shape) ||
        (segment.turn_words & ~layout.turn_words) != 0)
      continue;
    const HashPlan fast = layout.sample().function.plan();
    if (fast.kind == plan.kind && std::ranges::equal(fast.parameters.word, plan.parameters.word))
      return fast_recipe(layout);
  }
  return general_recipe(*plan.kind);
}

}  // namespace portakern::detail
