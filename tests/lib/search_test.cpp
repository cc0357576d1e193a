#include <portakern/search.hpp>

#include <algorithm>

#include "lib/recipes.hpp"
#include "lib/search/candidates.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

using Nonces = std::vector<std::uint64_t>;
constexpr std::uint64_t last_nonce = ~std::uint64_t{0};

Puzzle random_puzzle(std::uint64_t seed, unsigned nonce_bytes, std::uint32_t difficulty) {
  return {Random(seed).bytes(55 - nonce_bytes), {nonce_bytes}, {difficulty}};
}

Nonces all_hits(const Puzzle& puzzle, const NonceRange& range) {
  Nonces nonces;
  bool digests_right = true;
  search_all(device(), puzzle, range, [&](const Hit& hit) {
    nonces.push_back(hit.nonce);
    digests_right = digests_right && hit.message == amoveo_message(puzzle.prefix, hit.nonce) &&
                    hit.digest == openssl_sha256(hit.message);
  });
  CHECK(digests_right);
  return nonces;
}

void check_against_plain_loop(const Puzzle& puzzle, std::uint64_t from, std::uint64_t count) {
  CAPTURE(puzzle.nonce.bytes, puzzle.test.difficulty, from, count);
  const Nonces expected = amoveo_hits(puzzle.prefix, puzzle.test.difficulty, from, count);
  CHECK((all_hits(puzzle, {from, count}) == expected));
  const auto lowest = search(device(), puzzle, {from, count});
  REQUIRE(lowest.has_value() == !expected.empty());
  if (lowest) CHECK(lowest->nonce == expected.front());
}

TEST_CASE("a short search gives the hits of a plain loop", "[tiny]") {
  check_against_plain_loop(random_puzzle(1, 8, 300), 0xffffffef, 37);
}

TEST_CASE("seeded searches give the hits of a plain loop") {
  Random random(1);
  for (unsigned bytes = 1; bytes <= 8; ++bytes) {
    for (int i = 0; i < 5; ++i) {
      const std::uint64_t last = random.word() >> (64 - 8 * bytes);
      const std::uint64_t from = last - std::min<std::uint64_t>(last, random.below(9000));
      const auto difficulty = static_cast<std::uint32_t>(random.below(std::size_t{12} * 256));
      check_against_plain_loop(random_puzzle(random.word(), bytes, difficulty), from, last - from + 1);
    }
  }
}

TEST_CASE("a search crosses each boundary of a word, and ends at the last nonce") {
  const Puzzle puzzle = random_puzzle(2, 8, 4 * 256 + 77);
  for (const int bit : {24, 32, 56, 63}) check_against_plain_loop(puzzle, (std::uint64_t{1} << bit) - 30'001, 70'000);
  CHECK(all_hits(puzzle, {last_nonce - 999}) ==
        amoveo_hits(puzzle.prefix, puzzle.test.difficulty, last_nonce - 999, 1000));
  const Puzzle short_nonce = random_puzzle(3, 2, 8 * 256);
  CHECK(all_hits(short_nonce, {}) == amoveo_hits(short_nonce.prefix, 8 * 256, 0, 1 << 16));
}

TEST_CASE("items that try many nonces each lose none") {
  // Only a long piece gives an item many turns. It is checked against short ones, which the plain loop checks.
  const Puzzle puzzle = random_puzzle(4, 8, 16 * 256 - 1);
  const std::uint32_t count = device().info().type == DeviceType::gpu ? 1 << 29 : 1 << 22;
  const std::uint64_t from = (std::uint64_t{1} << 32) - count / 2 - 12'345;
  const detail::CandidateFinder finder(detail::Program(device(), detail::amoveo_recipe), puzzle, 1 << 15);
  Nonces in_pieces;
  for (std::uint64_t done = 0; done < count; done += count / 512) {
    std::ranges::copy(finder.find(from + done, count / 512).value(), std::back_inserter(in_pieces));
  }
  CHECK(in_pieces.size() > count >> 17);
  CHECK((finder.find(from, count) == in_pieces));
}

TEST_CASE("a target that nearly every nonce meets loses no hit") {
  check_against_plain_loop(random_puzzle(5, 8, 0), 0, 100'000);
}

TEST_CASE("a full hit buffer is reported, and not written past", "[tiny]") {
  const Puzzle puzzle = random_puzzle(5, 8, 0);
  const detail::CandidateFinder finder(detail::Program(device(), detail::amoveo_recipe), puzzle, 63);
  CHECK(finder.find(0, 63).value().size() == 63);
  CHECK_FALSE(finder.find(0, 200).has_value());
}

TEST_CASE("a score equal to the difficulty is no hit, and nonce 0 and the last one are found") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const std::uint64_t nonce : {std::uint64_t{0}, last_nonce}) {
      Puzzle puzzle = random_puzzle(seed, 8, 0);
      puzzle.test.difficulty = amoveo_score(openssl_sha256(amoveo_message(puzzle.prefix, nonce)));
      CHECK(all_hits(puzzle, {nonce, 1}).empty());
      if (puzzle.test.difficulty-- > 0) CHECK(all_hits(puzzle, {nonce, 1}) == Nonces{nonce});
    }
  }
}

TEST_CASE("the nonce of each real Amoveo block is found again", "[vectors]") {
  if (!have_vectors()) return;
  const auto blocks = read_table("chains/amoveo_blocks.tsv");
  REQUIRE(blocks.size() == 10);
  for (const auto& block : blocks) {
    const std::uint64_t nonce = std::stoull(block.at(5).substr(30), nullptr, 16);
    const Puzzle puzzle{
        from_hex(block.at(4) + block.at(5).substr(0, 30)), {8}, {static_cast<std::uint32_t>(std::stoul(block.at(2)))}};
    std::string digest;
    search_all(device(), puzzle, {nonce - 300'000, 500'000}, [&](const Hit& hit) {
      if (hit.nonce == nonce) digest = hex_of(hit.digest);
    });
    CHECK(digest == block.at(6));
  }
}

TEST_CASE("a search reports its progress and can be stopped") {
  const Puzzle hopeless = random_puzzle(6, 8, 60'000);
  std::stop_source stopper;
  std::vector<double> reports;
  const Control control{stopper.get_token(), [&](double done, double total) {
                          reports.push_back(done / total);
                          if (reports.size() == 3) stopper.request_stop();
                        }};
  CHECK_THROWS_AS(search(device(), hopeless, {}, control), Stopped);
  REQUIRE(reports.size() == 3);
  CHECK((reports[0] == 0 && reports[0] < reports[1] && reports[1] < reports[2]));
  CHECK_FALSE(search(device(), hopeless, {5, 100'000}, {.progress = control.progress}));
  CHECK(reports.back() == 1);
}

TEST_CASE("a bad puzzle or range is refused, and an empty range has no hit") {
  CHECK_REFUSED(BadArgument, search(device(), {Bytes(32), {8}, {0}}), "needs 47");
  CHECK_REFUSED(BadArgument, search(device(), {Bytes(46), {9}, {0}}), "1 to 8");
  CHECK_REFUSED(BadArgument, search(device(), random_puzzle(1, 1, 0), {256}), "passes 255");
  CHECK_REFUSED(BadArgument, search(device(), random_puzzle(1, 1, 0), {1, 256}), "passes 255");
  CHECK_REFUSED(BadArgument, search(device(), random_puzzle(1, 8, 0), {last_nonce, 2}), "passes");
  CHECK_FALSE(search(device(), random_puzzle(1, 8, 0), {0, 0}));
}

}  // namespace
}  // namespace portakern::test
