#include "lib/search/candidates.hpp"

#include <algorithm>
#include <bit>

#include "host/arithmetic.hpp"
#include "lib/recipes.hpp"
#include "lib/search/puzzle.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr double operations_per_nonce = 1000;

// More turns repay the hoisted rounds better, and leave the device fewer groups to balance.
constexpr std::size_t most_turns = 256;
constexpr std::size_t groups_per_unit = 32;

bool gives_known_answer(const Program& program) {
  const Puzzle puzzle{std::vector<std::uint8_t>(47, 0x5a), {8}, {2 * 256}};
  constexpr std::uint64_t from = 0x0123456789fffff0;
  constexpr std::uint32_t count = 32;
  std::vector<std::uint64_t> expected;
  for (std::uint64_t nonce = from; nonce < from + count; ++nonce) {
    if (first_word(try_nonce(puzzle, nonce).digest) <= first_word_limit(puzzle.test)) expected.push_back(nonce);
  }
  return CandidateFinder(program, puzzle, count).find(from, count) == expected;
}

std::string source(Language language, const Variant& variant) {
  return compose_source(language, variant, Words::lane_parallel, {"sha256/core.cl", "search/amoveo.cl"});
}

}  // namespace

const Recipe amoveo_recipe{"amoveo", source, gives_known_answer};

CandidateFinder::CandidateFinder(const Program& program, const Puzzle& puzzle, std::uint32_t capacity)
    : program_(program), puzzle_(puzzle), found_(program.device().allocate<std::uint32_t>(std::size_t{1} + capacity)) {}

std::optional<std::vector<std::uint64_t>> CandidateFinder::find(std::uint64_t from, std::uint32_t count) const {
  const Device& device = program_.device();
  const Variant& variant = program_.variant();
  const std::size_t nonces_per_turn = std::size_t{variant.group_size} * variant.word_lanes;
  const std::size_t wanted_turns =
      count / (nonces_per_turn * groups_per_unit * std::max(1U, device.info().compute_units));
  const auto turns = static_cast<std::uint32_t>(std::bit_floor(std::clamp<std::size_t>(wanted_turns, 1, most_turns)));
  const auto skip = static_cast<std::uint32_t>(from % (std::uint64_t{turns} * variant.word_lanes));
  const auto capacity = static_cast<std::uint32_t>(found_.size() - 1);

  device.zero(found_.first(1));
  const Grid grid{divide_up(std::size_t{skip} + count, nonces_per_turn * turns),
                  operations_per_nonce * variant.group_size * turns};
  program_.launch("amoveo_candidates", grid, block_for(puzzle_, 0), from - skip, skip, count, turns,
                  first_word_limit(puzzle_.test), std::uint32_t{1}, capacity, found_);

  const std::uint32_t found_count = device.download(found_.first(1)).at(0);
  if (found_count > capacity) return std::nullopt;
  std::vector<std::uint64_t> nonces;
  for (const std::uint32_t distance : device.download(found_.subview(1, found_count)))
    nonces.push_back(from + distance);
  std::sort(nonces.begin(), nonces.end());
  return nonces;
}

}  // namespace portakern::detail
