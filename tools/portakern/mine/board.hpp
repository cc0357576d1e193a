#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "tools/portakern/mine/work.hpp"

namespace portakern::tools {

/// What the miner's threads share: the current work, and the shares that wait to be sent. Each wait ends early when
/// `stop` is stopped.
class Board {
 public:
  enum class OlderShares { stale, good };

  /// A round for one device.
  struct Turn {
    std::shared_ptr<const Work> work;
    std::uint64_t number;  ///< Never given twice, so that work which comes again is not done again.
    bool is_last;
    std::stop_token replaced;
    std::stop_token stale;
  };

  /// Returns the token that its shares will have.
  std::stop_token post(Work work, OlderShares older);
  /// Leaves no work, and makes all shares stale.
  void withdraw();
  std::optional<Turn> wait_for_turn(const std::stop_token& stop);

  /// Waits while many are unsent, so that a search is never far ahead of the server.
  void add_share(Share share, const std::stop_token& stop);
  std::optional<Share> wait_for_share(const std::stop_token& stop);

  /// Also ends with `stale`, which is a token of this board's, or empty.
  void pause(std::chrono::milliseconds time, const std::stop_token& stop, const std::stop_token& stale = {});

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const Work> work_;
  std::uint64_t next_round_ = 0;
  std::uint64_t rounds_left_ = 0;
  std::stop_source replacement_;
  std::stop_source staleness_;
  std::deque<Share> shares_;
};

}  // namespace portakern::tools
