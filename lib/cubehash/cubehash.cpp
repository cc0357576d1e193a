#include <portakern/hash_function.hpp>

#include <algorithm>
#include <charconv>
#include <limits>

#include <fmt/format.h>

#define HASH "cl/cubehash/hash.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern {

using namespace detail;
using core::HashText;

namespace {

constexpr double operations_per_round = 64;
constexpr double operations_per_load = 100;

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

// The numbers of a text that is exactly they, with `separators` between them. One too large for any limit saturates.
std::optional<std::vector<unsigned>> numbers_between(std::string_view text, std::string_view separators) {
  std::vector<unsigned> numbers;
  for (std::size_t i = 0;; ++i) {
    unsigned number = std::numeric_limits<unsigned>::max();
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (end == text.data()) return std::nullopt;
    numbers.push_back(number);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    if (i == separators.size()) return text.empty() ? std::optional(numbers) : std::nullopt;
    if (!text.starts_with(separators[i])) return std::nullopt;
    text.remove_prefix(1);
  }
}

std::optional<HashFunction> parse(std::string_view name) {
  constexpr std::string_view family = "cubehash";
  const std::string_view rest = name.starts_with(family) ? name.substr(family.size()) : "";
  if (const auto n = numbers_between(rest, "+/+-"))
    return HashFunction::cubehash({n->at(0), n->at(1), n->at(2), n->at(3), n->at(4)});
  if (const auto n = numbers_between(rest, "/-")) {
    const unsigned outer_rounds = 10 * std::min(n->at(0), CubeHashParameters::max_rounds);
    return HashFunction::cubehash({outer_rounds, n->at(0), n->at(1), outer_rounds, n->at(2)});
  }
  if (numbers_between(rest, "")) {
    throw BadArgument(fmt::format(
        "cubehash{0} names two functions: cubehash16/32-{0}, as in X11, and cubehash16+16/32+32-{0}; say which", rest));
  }
  return std::nullopt;
}

// Odd in every way, and quick.
HashFunction sample() { return HashFunction::cubehash({2, 3, 37, 3, 504}); }

}  // namespace

namespace detail {
extern const HashKind cubehash_kind{"cubehash", [] { return SourceFile(HASH); },    core::host_engine,
                                    parse,      "cubehashR/B-H, cubehashI+R/B+F-H", sample};
}  // namespace detail

HashFunction HashFunction::cubehash(const CubeHashParameters& parameters) {
  const auto [initial_rounds, block_rounds, block_bytes, final_rounds, digest_bits] = parameters;
  HashPlan plan{
      fmt::format("cubehash{}+{}/{}+{}-{}", initial_rounds, block_rounds, block_bytes, final_rounds, digest_bits),
      &cubehash_kind, digest_bits / 8, operations_per_round * block_rounds + operations_per_load,
      operations_per_round * final_rounds};
  check(parameters, plan.name);
  plan.parameters.word[HashText::cubehash_block_bytes] = block_bytes;
  plan.parameters.word[HashText::cubehash_block_rounds] = block_rounds;
  plan.parameters.word[HashText::cubehash_final_rounds] = final_rounds;
  plan.words.resize(HashText::hash_state_words);
  HashText().cubehash_start(plan.words.data(), initial_rounds, block_rounds, block_bytes, digest_bits / 8);
  return HashFunction(plan);
}

}  // namespace portakern
