#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "tools/portakern/mine/server.hpp"

namespace portakern::tools {

/// What the miner's threads share: the current work, and its shares that wait to be sent. Each wait ends early when its
/// token is stopped.
class Board {
 public:
  /// Its token is stopped once it is stale.
  struct Job {
    Work work;
    std::stop_token stale;
  };
  struct Share {
    std::vector<std::uint8_t> nonce;
    std::stop_token stale;
  };

  /// Other work than the current one, or none, makes that stale. With none, a poll is due at once.
  void set_work(const std::optional<Work>& work);
  std::optional<Job> wait_for_job(const std::stop_token& stop);
  void wait_for_poll(std::chrono::milliseconds pause, const std::stop_token& stop);

  /// Waits while many are unsent, so that a search is never far ahead of the server.
  void add_share(Share share, const std::stop_token& stop);
  std::optional<Share> wait_for_share(const std::stop_token& stop);
  /// A pause that new work ends, since then the server is back.
  void wait_while_current(const Share& share, std::chrono::milliseconds pause, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Work> work_;
  std::stop_source staleness_;
  std::deque<Share> shares_;
  bool poll_is_due_ = false;
};

}  // namespace portakern::tools
