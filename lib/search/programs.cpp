#include "lib/search/programs.hpp"

#include <array>
#include <bit>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lib/hash/batch.hpp"
#include "lib/recipes.hpp"
#include "lib/search/candidates.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

using ShapeWords = std::array<std::uint32_t, sizeof(core::SearchShape) / 4>;

// The SHA-256 layouts that have a build of their own, in the order of fast_search_recipes.
struct FastLayout {
  core::SearchShape shape;
  std::uint32_t turn_words;
};
constexpr std::array<FastLayout, 3> fast_layouts{{
    {{.blocks = 1, .radix = 256, .reversed = 0, .tests_last_word = 0, .outer_bits = 0}, 1 << 13},
    {{.blocks = 1, .radix = 256, .reversed = 1, .tests_last_word = 1, .outer_bits = 256}, 1 << 3},
    {{.blocks = 1, .radix = 10, .reversed = 0, .tests_last_word = 0, .outer_bits = 0}, 0b11111},
}};

template <std::size_t index>
std::string fast_source(const Variant& variant) {
  const FastLayout& layout = fast_layouts[index];
  return program_text(variant, "cl/search/search.cl",
                      {{"HASH", SourceFile("cl/sha256/hash.cl")},
                       {"FIXED_SHAPE", fmt::format("{{{}}}", fmt::join(std::bit_cast<ShapeWords>(layout.shape), ", "))},
                       {"TURN_WORDS", fmt::format("{}u", layout.turn_words)}});
}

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

std::vector<std::uint8_t> filler(std::size_t size) { return std::vector<std::uint8_t>(size, 0x5a); }

}  // namespace

std::vector<Recipe> fast_search_recipes() {
  return {
      {"search-amoveo", fast_source<0>,
       [](const Program& program) { return finds_half(program, amoveo_puzzle(filler(32), filler(15), 256)); }},
      {"search-bitcoin", fast_source<1>,
       [](const Program& program) { return finds_half(program, bitcoin_puzzle(filler(80), {{0x80}})); }},
      {"search-decimal", fast_source<2>,
       [](const Program& program) {
         return finds_half(program, {.prefix = filler(64), .nonce = {NonceFormat::decimal}, .test = ZeroBits{1}});
       }},
  };
}

std::string search_source(const Variant& variant, const char* hash) {
  return program_text(variant, "cl/search/search.cl", {{"HASH", SourceFile(hash)}});
}

bool finds_known_hits(const Program& program, const HashFunction& function) {
  return finds_half(program, {function, filler(31), {NonceFormat::hex}, filler(20), ZeroBits{1}});
}

Recipe recipe_for(const HashFunction& function, const Segment& segment) {
  const auto general = function.plan().kind->search;
  for (std::size_t i = 0; i < fast_layouts.size() && general == sha256_search_recipe; ++i) {
    const FastLayout& layout = fast_layouts.at(i);
    if (std::bit_cast<ShapeWords>(layout.shape) == std::bit_cast<ShapeWords>(segment.shape) &&
        (segment.turn_words & ~layout.turn_words) == 0) {
      return fast_search_recipes().at(i);
    }
  }
  return general();
}

}  // namespace portakern::detail
