#include "lib/search/programs.hpp"

#include <array>
#include <bit>

#include <fmt/format.h>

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

std::string source_with(Language language, const Variant& variant, std::string_view hash, const std::string& defines) {
  return compose_source(language, variant, Words::lane_parallel, {}) + defines + hash_text(hash) +
         text_of({"search/shape.cl", "search/search.cl"});
}

template <std::size_t index>
std::string fast_source(Language language, const Variant& variant) {
  const FastLayout& layout = fast_layouts[index];
  return source_with(language, variant, "sha256",
                     fmt::format("#define FIXED_SHAPE {{{}}}\n#define TURN_WORDS {}u\n",
                                 fmt::join(std::bit_cast<ShapeWords>(layout.shape), ", "), layout.turn_words));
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

const std::array<Recipe, 3> fast_search_recipes{{
    {"search-amoveo", fast_source<0>,
     [](const Program& program) { return finds_half(program, amoveo_puzzle(filler(32), filler(15), 256)); }},
    {"search-bitcoin", fast_source<1>,
     [](const Program& program) { return finds_half(program, bitcoin_puzzle(filler(80), {{0x80}})); }},
    {"search-decimal", fast_source<2>,
     [](const Program& program) {
       return finds_half(program, {.prefix = filler(64), .nonce = {NonceFormat::decimal}, .test = ZeroBits{1}});
     }},
}};

std::string search_source(Language language, const Variant& variant, std::string_view hash) {
  return source_with(language, variant, hash, "");
}

bool finds_known_hits(const Program& program, const HashFunction& function) {
  return finds_half(program, {function, filler(31), {NonceFormat::hex}, filler(20), ZeroBits{1}});
}

const Recipe& recipe_for(const HashFunction& function, const Segment& segment) {
  const Recipe& general = *function.plan().kind->search;
  for (std::size_t i = 0; i < fast_layouts.size() && &general == &sha256_search_recipe; ++i) {
    const FastLayout& layout = fast_layouts.at(i);
    if (std::bit_cast<ShapeWords>(layout.shape) == std::bit_cast<ShapeWords>(segment.shape) &&
        (segment.turn_words & ~layout.turn_words) == 0) {
      return fast_search_recipes.at(i);
    }
  }
  return general;
}

}  // namespace portakern::detail
