// The whole command, against a pool on loopback.

#include <fstream>
#include <future>

#include <fmt/format.h>

#include "tests/support/stratum_pool.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

constexpr double easy = 3e-6;  // A share in some 13,000 hashes.
constexpr double hopeless = 1e20;

// A pool, and a miner that does not outlive it.
class Mining : public Folder {
 public:
  StratumPool pool;
  std::string scheme = "stratum+tcp";
  std::string environment;

  ~Mining() { stop(); }

  [[nodiscard]] std::string command(const std::string& options) const {
    return fmt::format("timeout 200 portakern mine --url {}://127.0.0.1:{} -a {} --user '{}' {}", scheme, pool.port(),
                       pool.hash.function.name(), pool.user, options);
  }

  void start(const std::string& options) {
    write("log", "");
    write("pid", "");
    const std::string line =
        fmt::format("echo $$ >pid; {} exec {} --timeout 300 2>>log", environment, command(options));
    miner_ = std::async(std::launch::async, [this, line] { return run(line); });
  }

  void wait_for_message(const std::string& text) {
    while (!contains(read("log"), text) && is_running()) {
    }
    CHECK_CONTAINS(read("log"), text);
  }

  // Gives out a new job, and answers shares up to the `count`th of that job.
  void take_shares(const std::string& job, int count) {
    pool.notify(pool.random_job(job));
    while (count > 0) {
      const auto share = pool.receive_share();
      const bool is_of_job = share.params[1] == job;
      REQUIRE(share.verdict == (is_of_job ? StratumPool::valid : StratumPool::stale));
      count -= is_of_job ? 1 : 0;
      pool.answer(share);
    }
  }

  Result finish(int status = 0) {
    pool.wait_until_left();
    Result result = miner_.get();
    result.err = read("log");
    CAPTURE(result.err);
    CHECK(result.status == status);
    return result;
  }

  void stop() {
    while (miner_.valid() && is_running()) {
      if (pid_t pid = 0; std::ifstream(path() / "pid") >> pid) {
        kill(pid, SIGTERM);
        miner_.wait();
      }
    }
  }

 private:
  bool is_running() { return miner_.wait_for(10ms) != std::future_status::ready; }

  std::future<Result> miner_;
};

TEST_CASE_METHOD(Mining, "mine counts a Stratum pool's answers, in whatever order its lines come", "[tools][stratum]") {
  pool.listen();
  start("--shares 6 --password sesame");
  pool.accept();
  pool.set_difficulty(easy);
  pool.notify(pool.random_job("early \"job\""));
  pool.set_difficulty(easy / 1000);
  pool.call("client.get_version", json::array(), 1);
  pool.subscribe();
  pool.call("client.show_message", {"\x1b[2Jyour sesame"});
  pool.call("mining.unknown", json::array(), 2);
  pool.call("mining.unknown", json::array());
  pool.reply(1000, true);
  pool.authorize();
  CHECK(pool.login == json::array({pool.user, "sesame"}));

  // No more are on their way than are still wanted.
  const auto answer_in_reverse = [&](const std::vector<StratumPool::Verdict>& verdicts) {
    std::vector<StratumPool::Submission> shares;
    for (const auto verdict : verdicts) {
      shares.insert(shares.begin(), pool.receive_share());
      CHECK(std::exchange(shares.front().verdict, verdict) == StratumPool::valid);
    }
    for (const auto& share : shares) pool.answer(share);
    pool.answer(shares.front());
  };
  using enum StratumPool::Verdict;
  answer_in_reverse({valid, stale, valid, too_easy, stale, valid});
  answer_in_reverse({valid, valid, valid});

  const Result result = finish();
  CHECK(result.out.starts_with("accepted 1, rejected 0, stale 0, "));
  CHECK_CONTAINS(result.out, "H/s: job early \"job\": error 23\naccepted 2, rejected 1, stale 1, ");
  CHECK_CONTAINS(result.out, "accepted 6, rejected 1, stale 2, ");
  CHECK_CONTAINS(result.err, "the pool says: ?[2Jyour ******\n");
  REQUIRE(pool.others.size() == 3);
  CHECK(pool.others[0]["result"].get<std::string>().starts_with("portakern/"));
  CHECK((pool.others[1]["id"] == 2 && pool.others[1]["error"][0] == 20));
  CHECK(pool.others[2]["method"] == "mining.extranonce.subscribe");
}

TEST_CASE_METHOD(Mining, "mine follows a Stratum pool from job to job, on two devices", "[tools][stratum]") {
  environment = "OCL_ICD_FILENAMES= CUDA_VISIBLE_DEVICES= POCL_DEVICES='pthread pthread'";
  pool.listen();
  start("--device opencl:0,opencl:1");
  pool.log_in();
  CHECK(pool.login[1] == "x");
  pool.set_difficulty(easy);
  pool.notify(pool.random_job("first"));
  // Each device has an extra nonce of its own.
  for (std::set<json> extra_nonces; extra_nonces.size() < 2;) {
    const auto share = pool.receive_share();
    REQUIRE(share.verdict == StratumPool::valid);
    extra_nonces.insert(share.params[2]);
    pool.answer(share);
  }
  pool.set_difficulty(10 * easy);
  pool.set_extra_nonce("0123456789", 9);
  take_shares("harder", 10);
}

TEST_CASE_METHOD(Mining, "mine finds X11 shares for a Stratum pool", "[tools][stratum]") {
  pool.hash = x11_on_host();
  pool.listen();
  start("--shares 3");
  pool.log_in();
  pool.set_difficulty(easy / 10);
  take_shares("dash", 3);
  CHECK_CONTAINS(finish().out, "accepted 3, rejected 0, stale 0, ");
}

TEST_CASE_METHOD(Mining, "mine pauses ever longer for a Stratum pool that is down, until a share counts",
                 "[tools][stratum]") {
  start("");
  wait_for_message("; trying again in 2 s");
  pool.listen();
  pool.log_in();
  pool.set_difficulty(easy);
  take_shares("a", 1);
  pool.receive_share();
  pool.send("nonsense\n");
  wait_for_message(" got no answer\n");
  wait_for_message("'nonsense'; trying again in 1 s");

  // A job alone does not make the pause short again.
  pool.extra_nonce = "01";
  pool.log_in();
  pool.set_difficulty(hopeless);
  pool.notify(pool.random_job("b"));
  pool.call("client.reconnect", json::array());
  pool.flush();
  wait_for_message(fmt::format("a new connection, to port {}; trying again in 2 s", pool.port()));
}

TEST_CASE_METHOD(Mining, "a refused Stratum login ends mine", "[tools][stratum]") {
  pool.listen();
  start("--password sesame");
  pool.accept();
  pool.subscribe();
  pool.reply(pool.receive("mining.authorize")["id"], false, {24, "sesame is wrong", nullptr});
  const Result result = finish(1);
  CHECK(result.out.empty());
  CHECK_CONTAINS(result.err, "refuses the login; check --user and --password: ****** is wrong\n");
}

TEST_CASE_METHOD(Mining, "mine speaks Stratum over TLS, if the certificate is trusted and the host's",
                 "[tools][stratum]") {
  const auto certify = [&](const std::string& address) {
    output_of(*this,
              "openssl req -x509 -newkey ed25519 -nodes -subj /CN=pool -keyout key.pem -out pool.pem -addext "
              "subjectAltName=IP:" +
                  address + " && cat pool.pem >>key.pem");
    pool.use_tls(path() / "key.pem");
  };
  scheme = "stratum+ssl";
  pool.listen();
  const int flaw = GENERATE(0, 1, 2);
  certify(flaw == 1 ? "127.0.0.2" : "127.0.0.1");
  start(flaw == 2 ? "" : "--shares 20 --ca-file pool.pem");
  if (flaw == 0) {
    pool.log_in();
    pool.set_difficulty(easy);
    take_shares("a", 20);
    CHECK_CONTAINS(finish().out, "accepted 20, rejected 0, stale 0, ");
  } else {
    pool.accept();
    CHECK_FALSE(pool.receive_line().has_value());
    wait_for_message("certificate");
  }
}

TEST_CASE_METHOD(Mining, "mine refuses Stratum options that could never work", "[tools][stratum]") {
  const std::string place = fmt::format("127.0.0.1:{}", pool.port());
  const auto refuses = [&](const std::string& arguments, const std::string& message) {
    check_fails(*this, "timeout 20 portakern mine --url " + arguments, 2, message);
  };
  refuses(place, "stratum+tcp://HOST:PORT");
  refuses("stratum+tcp://" + place + " --user a", "needs -a");
  refuses("stratum+tcp://" + place + " --user a -a sha256", "needs -a");
  refuses("stratum+tcp://" + place + " -a sha256d", "needs --user");
  refuses("stratum+tcp://" + place + "/pool", "needs a port, and nothing after it");
  refuses("stratum+tcp://ann:sesame@" + place, "--url holds a login; give that with --user and --password\n");
  refuses("http://" + place + " --user a", "are for stratum+tcp");
  check_fails(*this, command("--address a"), 2, "--address is for Amoveo");
  check_fails(*this, command("--password $'\\xff'"), 2, "must be UTF-8");
  check_fails(*this, command("--timeout 0"), 2, "from 1 to 86400");
  check_fails(*this, command("--ca-file none"), 2, "is for stratum+ssl");
  scheme = "stratum+ssl";
  check_fails(*this, command("--ca-file none"), 1, "cannot open none");
}

}  // namespace
}  // namespace portakern::test
