// The miner's loop, with work whose rounds are short enough to run out.

#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"
#include "tools/portakern/mine/miner.hpp"

namespace portakern::test {
namespace {

using namespace std::chrono_literals;

tools::Round short_round(std::uint64_t number) {
  return {{.prefix = bytes_of(std::to_string(number)), .nonce = {NonceFormat::big_endian, 1}, .test = ZeroBits{6}}};
}

// Gives one piece of work, and accepts a share once it has enough.
struct ShortRounds : tools::Source {
  tools::Work work{short_round};
  std::function<bool()> has_enough = [] { return false; };
  std::multiset<Bytes> messages;

  bool attend(const tools::Desk& desk) override {
    desk.board.post(work, tools::Board::OlderShares::stale);
    desk.board.pause(200s, desk.end);
    if (!desk.end.stop_requested()) throw std::logic_error("there are too few shares");
    return true;
  }
  void submit(const tools::Share& share, const tools::Desk& desk) override {
    messages.insert(share.hit.message);
    if (has_enough()) desk.display.add_receipt({tools::Receipt::accepted, "enough"});
  }
  [[nodiscard]] bool tells_stale() const override { return false; }
};

TEST_CASE("the miner's devices take round after round, and each one once", "[tools][stratum]") {
  ShortRounds source;
  source.work.rounds = 20;
  std::multiset<Bytes> expected;
  for (std::uint64_t number = 0; number < source.work.rounds; ++number) {
    const Puzzle puzzle = short_round(number).puzzle;
    for (const std::uint64_t nonce : plain_hits(puzzle, 0, 256)) expected.insert(plain_message(puzzle, nonce));
  }
  source.has_enough = [&] { return source.messages.size() == expected.size(); };
  tools::mine(source, {device(), device().new_queue()}, 1);
  CHECK(source.messages == expected);
}

TEST_CASE("the miner outlasts a device that fails, but not the last one", "[tools][stratum]") {
  Rig rig;
  const Device failing = rig.open();
  rig.fault = Rig::Fault::lost_device;
  rig.failing_call = rig.calls + 1;
  ShortRounds source;
  int shares_since = 0;
  source.has_enough = [&] { return rig.calls >= rig.failing_call && ++shares_since == 100; };
  tools::mine(source, {failing, device()}, 1);
  CHECK(shares_since == 100);
  CHECK_THROWS_AS(tools::mine(source, {failing}, 1), DeviceFailed);
}

}  // namespace
}  // namespace portakern::test
