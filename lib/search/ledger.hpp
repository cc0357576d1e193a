#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include <portakern/search.hpp>

namespace portakern::detail {

/// Hands a range out to searchers' threads in pieces, and gives their results to one reader in the range's order.
class Ledger {
 public:
  struct Piece {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
  };
  struct Result {
    Piece piece;
    std::vector<Hit> hits;  // Without their messages.
  };
  struct Failure {
    std::size_t searcher = 0;
    std::exception_ptr error;
  };
  /// One of the two, or neither if the wait is over.
  struct News {
    std::optional<Result> result{};
    std::optional<Failure> failure{};
  };

  Ledger(Piece range, bool ends_at_a_hit)
      : open_{{range.first, range.last}}, next_(range.first), ends_at_a_hit_(ends_at_a_hit) {}

  /// The lowest piece that nobody has, of `size` nonces at most. This waits while there is none, or the reader lags.
  std::optional<Piece> take(std::uint64_t size, const std::stop_token& stop);
  void give_back(const Piece& piece);
  void complete(Result result);
  void fail(Failure failure);

  News wait(std::chrono::milliseconds longest, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::uint64_t, std::uint64_t> open_;  // From first to last.
  std::map<std::uint64_t, Result> results_;
  std::vector<Failure> failures_;
  std::size_t backlog_ = 0;  // Results and their hits.
  std::uint64_t next_;       // For the reader.
  bool ends_at_a_hit_;
  std::optional<std::uint64_t> end_;
};

}  // namespace portakern::detail
