#include <algorithm>
#include <atomic>

#include <portakern/search.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/oracles.hpp"

namespace portakern::test {
namespace {

using Nonces = std::vector<std::uint64_t>;

Puzzle hello(unsigned zero_bits) {
  return {.prefix = bytes_of("hello"), .nonce = {NonceFormat::decimal}, .test = ZeroBits{zero_bits}};
}

struct OwnSearcher : Searcher {
  explicit OwnSearcher(std::function<Candidates(std::uint64_t, std::uint32_t)> given) : finder(std::move(given)) {}

  [[nodiscard]] std::string name() const override { return "abacus"; }
  [[nodiscard]] std::size_t width() const override { return 100; }
  [[nodiscard]] Candidates find(std::uint64_t from, std::uint32_t count) override { return finder(from, count); }
  void on_failure(const Error& error) override {
    failure = error.what();
    has_failed = true;
    has_failed.notify_all();
  }

  std::function<Candidates(std::uint64_t, std::uint32_t)> finder;
  std::string failure;
  std::atomic<bool> has_failed = false;
};

Nonces hits_of(std::vector<std::shared_ptr<Searcher>> searchers, const Puzzle& puzzle, const NonceRange& range) {
  SearchDevices team(std::vector<Device>{});
  team.searchers = std::move(searchers);
  Nonces nonces;
  search_all(team, puzzle, range, [&](const Hit& hit) { nonces.push_back(hit.nonce); });
  return nonces;
}

TEST_CASE("searchers of the caller's own share a search with a device's") {
  const Puzzle puzzle = hello(4);
  const auto own =
      std::make_shared<OwnSearcher>([&](auto from, auto count) { return plain_hits(puzzle, from, count); });
  const std::shared_ptr<Searcher> on_device = make_searcher(device(), hello(4));
  const Nonces expected = plain_hits(puzzle, 7, 3000);
  CHECK(hits_of({own}, puzzle, {7, 3000}) == expected);
  CHECK(hits_of({on_device}, puzzle, {7, 3000}) == expected);
  CHECK(hits_of({own, on_device}, puzzle, {7, 3000}) == expected);
  CHECK_THROWS_AS(hits_of({own, nullptr}, puzzle, {7, 3000}), BadArgument);
}

TEST_CASE("a searcher whose hits are out of order has failed, and is told so if others go on") {
  const Puzzle puzzle = hello(1);
  const auto backwards = std::make_shared<OwnSearcher>([&](auto from, auto count) {
    Nonces hits = plain_hits(puzzle, from, count);
    std::ranges::reverse(hits);
    return hits;
  });
  CHECK_THROWS_AS(hits_of({backwards}, puzzle, {0, 1000}), DeviceFailed);
  CHECK(backwards->failure.empty());

  const auto patient = std::make_shared<OwnSearcher>([&](auto from, auto count) {
    backwards->has_failed.wait(false);
    return plain_hits(puzzle, from, count);
  });
  CHECK(hits_of({backwards, patient}, puzzle, {0, 1000}) == plain_hits(puzzle, 0, 1000));
  CHECK_CONTAINS(backwards->failure, "abacus");
}

TEST_CASE("a range's last nonce is known without a device") {
  const Puzzle puzzle{.nonce = {NonceFormat::big_endian, 2}};
  CHECK(last_nonce_of(puzzle) == 65535);
  CHECK(last_nonce_of(puzzle, {10, 5}) == 14);
  CHECK_THROWS_AS(last_nonce_of(puzzle, {65535, 2}), BadArgument);
}

TEST_CASE("processes take turns among the devices that match") {
  const DeviceInfo& info = device().info();
  REQUIRE(matching_devices(info.spec).size() == 1);
  CHECK(matching_devices(info.spec).front().vendor == info.vendor);
  CHECK(matching_devices("abacus").empty());
  CHECK(Device::open_in_turn(5, info.spec).info().spec == info.spec);
  CHECK_THROWS_AS(Device::open_in_turn(0, "abacus"), NoDevice);
}

}  // namespace
}  // namespace portakern::test
