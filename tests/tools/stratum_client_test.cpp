// The client against a pool on loopback, with no device and none of the miner's pauses.

#include <future>
#include <thread>

#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/stratum_pool.hpp"
#include "tools/portakern/mine/stratum/client.hpp"
#include "tools/portakern/mine/stratum/work.hpp"

namespace portakern::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using tools::Board;
using tools::ServerError;
namespace stratum = tools::stratum;

constexpr double any_hash = 1e-30;  // A difficulty.

class Client {
 public:
  StratumPool pool;
  stratum::Settings settings{{"127.0.0.1", pool.port()}, HashFunction::sha256d(), "agent", pool.user, "se\"same"};

  Client() { pool.listen(); }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { end_.request_stop(); }

  // The client goes on by itself, up to its next fault.
  void connect() {
    if (!source_) source_ = stratum::source(settings);
    fault_ = std::async(std::launch::async, [this] {
      while (!end_.stop_requested()) source_->attend(desk_);
    });
  }

  ServerError fault() {
    pool.flush();
    try {
      fault_.get();
    } catch (const ServerError& error) {
      return error;
    }
    throw std::logic_error("there was no fault");
  }

  void log_in() {
    connect();
    pool.log_in();
  }

  // Once the client has acted on all that the pool has said. Only its answers have no method.
  Board::Turn turn() {
    pool.call("mining.ping", json::array(), "p");
    CHECK(pool.receive("") == json{{"id", "p"}, {"result", "pong"}, {"error", nullptr}});
    return board_.wait_for_turn({}).value_or(Board::Turn());
  }

  // Returns the header.
  Bytes submit(const Board::Turn& turn, std::uint8_t nonce) {
    const tools::Round round = turn.work->round(turn.number);
    Bytes header = plain_message(round.puzzle, nonce);
    source_->submit({{nonce, header, pool.hash.oracle(header)}, round.labels, turn.stale}, desk_);
    return header;
  }

 private:
  std::stop_source end_;
  Board board_;
  tools::Display display_{"", true, 1000, end_};
  tools::Desk desk_{board_, display_, end_.get_token()};
  std::unique_ptr<tools::Source> source_;
  std::future<void> fault_;
};

bool has_difficulty(const Board::Turn& turn, double difficulty) {
  return std::get<BitcoinTarget>(turn.work->round(0).puzzle.test).bytes == stratum::target_of({difficulty}).bytes;
}

TEST_CASE_METHOD(Client, "a Stratum job keeps the difficulty and the extra nonce that it came with",
                 "[tools][stratum]") {
  log_in();
  pool.notify(pool.random_job("first"));
  pool.set_difficulty(any_hash);
  CHECK(has_difficulty(turn(), 1));
  pool.notify(pool.random_job("second", false));
  pool.set_difficulty(any_hash / 2);
  pool.set_extra_nonce("abcdef", 2);
  const Board::Turn second = turn();
  pool.notify(pool.random_job("third", false));
  const Board::Turn third = turn();
  CHECK((has_difficulty(second, any_hash) && has_difficulty(third, any_hash / 2)));
  for (const Board::Turn& each : {second, third}) {
    const Bytes header = submit(each, 0);
    CHECK(pool.receive_share().verdict == StratumPool::valid);
    CHECK(pool.has_judged(header));
  }
}

TEST_CASE_METHOD(Client, "a Stratum job replaces the last, whose shares are sent unless it is void",
                 "[tools][stratum]") {
  log_in();
  pool.notify(pool.random_job("first"));
  const Board::Turn first = turn();
  CHECK_FALSE(first.replaced.stop_requested());
  pool.notify(pool.random_job("second", false));
  const Board::Turn second = turn();
  CHECK(first.replaced.stop_requested());
  submit(first, 0);
  CHECK(pool.receive_share().params[1] == "first");

  pool.notify(pool.random_job("third", true));
  const Board::Turn third = turn();
  for (const Board::Turn& each : {first, second, third}) submit(each, 1);
  CHECK(pool.receive_share().params[1] == "third");

  pool.hang_up();
  fault();
  CHECK((third.replaced.stop_requested() && third.stale.stop_requested()));
}

TEST_CASE_METHOD(Client, "no Stratum share is sent twice, though its job comes again", "[tools][stratum]") {
  pool.own_size = GENERATE(0U, 4U);
  const json job = pool.random_job("again");
  std::uint8_t nonce = 0;
  for (int connection = 0; connection < 2; ++connection) {
    log_in();
    pool.set_difficulty(any_hash);
    for (int time = 0; time < 2; ++time) {
      pool.notify(job);
      const Board::Turn given = turn();
      submit(given, 0);
      submit(given, ++nonce);
      // With room in the extra nonce, the same job makes new headers.
      const int count = pool.own_size > 0 || nonce == 1 ? 2 : 1;
      for (int i = 0; i < count; ++i) CHECK(pool.receive_share().verdict == StratumPool::valid);
    }
    pool.hang_up();
    fault();
  }
}

TEST_CASE_METHOD(Client, "a Stratum pool that sends nonsense is left, and quoted safely", "[tools][stratum]") {
  const auto fault_after = [&](const std::string& text) {
    connect();
    pool.accept();
    pool.receive("mining.subscribe");
    pool.send(text);
    pool.wait_until_left();
    return std::string(fault().what());
  };
  CHECK(fault_after("\x1b[2J\x9b se\"same se\\\"same\r\n") ==
        "the pool sent no Stratum message: '?[2J? ******* ********'");
  CHECK(fault_after("{\"id\":1,\"error\":[20,\"full\\n\"]}\n") == "the pool gives no subscription: full?");
  CHECK_CONTAINS(fault_after("{\"method\":\"mining.notify\"}\n"), "a bad job: '{");

  const std::size_t most = stratum::Connection::longest_line;
  CHECK_CONTAINS(fault_after(std::string(most, ' ') + "\n?\n"), "no Stratum message: '?'");
  CHECK_CONTAINS(fault_after(std::string(most + 1, ' ') + '\n'), "a line of over 262144 bytes");
  CHECK_CONTAINS(fault_after(std::string(4 * most, '[')), "a line of over 262144 bytes");
}

TEST_CASE_METHOD(Client, "a silent Stratum pool is left, however it chatters", "[tools][stratum]") {
  settings.job_patience = 1s;
  connect();
  pool.accept();
  std::jthread chatter([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(10ms)) pool.send("{\"method\":\"mining.hello\"}\n");
  });
  CHECK_CONTAINS(fault().what(), "the pool has sent no answer to the login in 1 s");
}

TEST_CASE_METHOD(Client, "a Stratum pool that has forgotten the login is left", "[tools][stratum]") {
  log_in();
  pool.notify(pool.random_job("a"));
  pool.user = "bob";
  submit(turn(), 0);
  pool.answer(pool.receive_share());
  CHECK_CONTAINS(fault().what(), "forgotten the login");
}

TEST_CASE_METHOD(Client, "a Stratum redirect holds for the same host, and for one connection", "[tools][stratum]") {
  StratumPool elsewhere("127.0.0.2");
  StratumPool other_port;
  elsewhere.listen();
  other_port.listen();
  log_in();
  pool.call("client.reconnect", {"127.0.0.2", elsewhere.port(), 0});
  pool.call("client.reconnect", {"127.0.0.1", other_port.port(), 7});
  REQUIRE(fault().least_pause == 7s);

  connect();
  other_port.log_in();
  other_port.flush();
  other_port.hang_up();
  fault();
  log_in();
  CHECK_FALSE(elsewhere.has_caller());
}

}  // namespace
}  // namespace portakern::test
