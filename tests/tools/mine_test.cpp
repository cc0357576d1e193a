#include <deque>
#include <future>
#include <set>

#include <fmt/format.h>
#include <openssl/evp.h>
#include <nlohmann/json.hpp>

#include "tests/support/loopback_server.hpp"
#include "tests/support/oracles.hpp"
#include "tests/tools/checks.hpp"
#include "tests/tools/keep_alive_server.hpp"

namespace portakern::test {
namespace {

using nlohmann::json;

constexpr std::uint32_t difficulty = 10 * 256 + 99;
const std::string public_key = 'B' + std::string(84, 'x') + "+A=";
const std::string address = public_key + ".\"quoted\\worker";

// An Amoveo pool or node that scores shares with OpenSSL.
struct Pool {
  bool is_node = false;
  Bytes work = Random(1).bytes(32);
  std::deque<std::string> first_work_replies{};
  std::deque<std::string> first_share_replies{};
  std::function<void()> after_a_share{};

  std::set<std::string> nonces{};
  int valid = 0;
  int invalid = 0;
  int repeated = 0;
  int malformed = 0;

  static std::string codes(const std::string& text) {
    json list = json::array({-6});
    for (const char c : text) list.push_back(int{c});
    return json::array({"ok", list}).dump();
  }

  static std::string take(std::deque<std::string>& replies) {
    std::string reply = replies.front();
    replies.pop_front();
    return reply;
  }

  std::string answer(const std::string& body) {
    const json request = json::parse(body);
    if (request == (is_node ? json::array({"mining_data"}) : json::array({"mining_data", address}))) return give_work();
    if (request.size() == 3 && request[0] == "work" && request[2] == (is_node ? json(0) : json(address)))
      return score(request[1]);
    ++malformed;
    return "?";
  }

  std::string give_work() {
    if (!first_work_replies.empty()) return take(first_work_replies);
    std::array<std::uint8_t, 45> text{};
    EVP_EncodeBlock(text.data(), work.data(), 32);
    const std::string base64(text.begin(), text.end() - 1);
    return json::array({"ok", json::array({-6, base64, is_node ? json("AAAA") : json(60'000), difficulty})}).dump();
  }

  std::string score(const std::string& nonce) {
    if (nonce.size() != 32) ++malformed;
    if (!nonces.insert(nonce).second) ++repeated;
    if (!first_share_replies.empty()) return take(first_share_replies);
    Bytes message = work;
    message.resize(32 + nonce.size());
    EVP_DecodeBlock(&message[32], bytes_of(nonce).data(), static_cast<int>(nonce.size()));
    message.resize(55);
    const bool is_valid = amoveo_score(openssl_sha256(message)) > difficulty;
    ++(is_valid ? valid : invalid);
    if (is_valid && after_a_share) after_a_share();
    return is_node ? R"(["ok",0])" : codes(is_valid ? "found work" : "invalid work");
  }

  Folder::Result mine(int shares, std::chrono::milliseconds down_for = {}) {
    LoopbackServer server;
    const std::string command = fmt::format("no_proxy=127.0.0.1 timeout 200 portakern mine --url {} --shares {} {}",
                                            server.url(), shares, is_node ? "" : "--address '" + address + "'");
    const Folder folder;
    auto miner = std::async(std::launch::async, [&] { return folder.run(command + " 2> >(tee log >&2)"); });
    while (down_for.count() > 0 && miner.wait_for(down_for) != std::future_status::ready &&
           folder.run("test -s log").status != 0) {
    }
    server.listen([this](const std::string& body) { return answer(body); });
    auto result = miner.get();
    server.stop();
    CAPTURE(result.err);
    CHECK((result.status == 0 && valid == shares && repeated == 0 && malformed == 0));
    return result;
  }
};

TEST_CASE("mine sends each share to a pool or a node once, and stops after enough", "[tools]") {
  Pool pool{.is_node = GENERATE(false, true)};
  CHECK_CONTAINS(pool.mine(5).out, "accepted 5, rejected 0, ");
  CHECK(pool.invalid == 0);
}

TEST_CASE("mine moves on to new work", "[tools]") {
  Pool pool;
  pool.after_a_share = [&] { pool.work = Random(2).bytes(32); };
  // Until a poll, shares are stale, and valid only by luck. After it, none is stale.
  const std::string out = pool.mine(40).out;
  CHECK_CONTAINS(out, fmt::format("accepted 20, rejected {}, ", pool.invalid));
  CHECK_CONTAINS(out, fmt::format("accepted 40, rejected {}, ", pool.invalid));
}

TEST_CASE("mine outlasts a server that is down, refuses, or sends nonsense", "[tools]") {
  Pool pool;
  pool.first_share_replies = {Pool::codes("invalid work"), "", Pool::codes("\x1b[2Jfound work"), "{"};
  const auto result = pool.mine(2, std::chrono::milliseconds(100));
  CHECK_CONTAINS(result.err, "no work from the server");
  CHECK_CONTAINS(result.err, "a share got no answer");
  CHECK_CONTAINS(result.out, "accepted 0, rejected 1, ");
  CHECK_CONTAINS(result.out, ": invalid work\n");
  CHECK_CONTAINS(result.out, ": ?[2Jfound work\n");
  CHECK_CONTAINS(result.out, "accepted 2, rejected 3, ");
}

TEST_CASE("mine backs off from replies that are no work", "[tools]") {
  Pool pool{.first_work_replies = {R"(["ok",[-6,"c2hvcnQ=",1,1]])", std::string(100'000, '[')}};
  const std::string err = pool.mine(1).err;
  CHECK_CONTAINS(err, "has its node synced?; trying again in 1 s");
  CHECK_CONTAINS(err, "the reply has over 65536 bytes; trying again in 2 s");
}

TEST_CASE_METHOD(Folder, "mine refuses what could never work", "[tools]") {
  check_fails(*this, "portakern mine", 2, "--url");
  check_fails(*this, "portakern mine --url file://$PWD/none", 2, "give one such as http://");
  const LoopbackServer unused;
  check_fails(*this, "portakern mine --shares 0 --url " + unused.url(), 2, "--shares is 0");
  check_fails(*this, "portakern mine --address ' ' --url " + unused.url(), 2, "--address is empty");
}

TEST_CASE_METHOD(Folder, "mine refuses an address that is not a key of 65 bytes, before any worker's name", "[tools]") {
  LoopbackServer pool;
  pool.listen([](const std::string& body) {
    return contains(body, "mining_data") ? Pool().give_work() : Pool::codes("found work");
  });
  const std::string mine =
      "no_proxy=127.0.0.1 timeout 200 portakern mine --shares 1 --url " + pool.url() + " --address ";
  CHECK_CONTAINS(output_of(*this, mine + public_key), "accepted 1");
  for (const std::string& bad :
       {public_key.substr(1), public_key.substr(4) + ".rig", std::string(130, 'a'), "rig." + public_key}) {
    check_fails(*this, mine + bad, 2, "65 bytes");
  }
}

TEST_CASE_METHOD(Folder, "mine sends no request over a connection that it has used", "[tools]") {
  const KeepAliveServer node([](const std::string& request) {
    return contains(request, "mining_data") ? Pool{.is_node = true}.give_work() : R"(["ok",0])";
  });
  CHECK(
      contains(run("no_proxy=127.0.0.1 timeout 200 portakern mine --shares 3 --url " + node.url()).out, "accepted 3"));
  CHECK(node.reuses() == 0);
}

}  // namespace
}  // namespace portakern::test
