#pragma once

#include <map>
#include <set>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/line_server.hpp"
#include "tests/support/oracles.hpp"

namespace portakern::test {

/// A Stratum pool that shares no code with the miner. What it is told to say is held until it next reads, and then
/// leaves as one text, cut at random places.
class StratumPool : public LineServer {
 public:
  using Json = nlohmann::json;

  /// The pool's error codes.
  enum Verdict { valid = 0, malformed = 20, stale = 21, duplicate = 22, too_easy = 23, unauthorized = 24 };

  struct Submission {
    Json id;
    Json params;
    Verdict verdict;
  };

  KnownHash hash = known_sha256d();
  std::string user = "ann.\"rig\"";
  std::string extra_nonce = "f00dfeed";
  std::size_t own_size = 4;
  double difficulty = 1;
  Json login;                ///< The last one's parameters.
  std::vector<Json> others;  ///< What receive() has passed over.

  using LineServer::LineServer;

  void say(const Json& message) { unsent_ += message.dump() + '\n'; }
  void call(const std::string& method, const Json& params, const Json& id = nullptr);
  void reply(const Json& id, const Json& result, const Json& error = nullptr);
  void flush();
  /// The next request of this method. Throws if the miner leaves.
  Json receive(const std::string& method);
  void wait_until_left();

  /// Both wait for the miner's request, and grant it.
  void subscribe();
  void authorize();
  /// From accept() to there.
  void log_in();

  void set_difficulty(double value);
  void set_extra_nonce(const std::string& hex, std::size_t size);
  /// The parameters of a new job, which notify() gives out under the present difficulty and extra nonce.
  Json random_job(const std::string& id, bool voids_older_jobs = true);
  void notify(const Json& job);

  Verdict judge(const Json& params);
  [[nodiscard]] bool has_judged(const Bytes& header) const { return headers_.contains(header); }
  Submission receive_share();
  void answer(const Submission& share);

 private:
  struct Terms {
    std::vector<Json> job;
    std::string extra_nonce;
    std::size_t own_size;
    double difficulty;
  };

  Random random_{18};
  std::string unsent_;
  std::map<std::string, Terms> jobs_;
  std::set<Bytes> headers_;
};

}  // namespace portakern::test
