#include "lib/search/ledger.hpp"

#include <algorithm>

namespace portakern::detail {
namespace {

constexpr std::size_t most_backlog = 1 << 16;

}  // namespace

std::optional<Ledger::Piece> Ledger::take(std::uint64_t size, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] {
    if (open_.empty() || (end_ && open_.begin()->first > *end_)) return false;
    // The reader may be waiting for just this piece.
    return backlog_ < most_backlog || open_.begin()->first < results_.rbegin()->first;
  });
  if (stop.stop_requested()) return std::nullopt;
  const auto [first, last] = *open_.begin();
  open_.erase(open_.begin());
  const Piece piece{first, first + std::min(size - 1, last - first)};
  if (piece.last < last) open_[piece.last + 1] = last;
  return piece;
}

void Ledger::give_back(const Piece& piece) {
  const std::lock_guard lock(mutex_);
  open_[piece.first] = piece.last;
  changed_.notify_all();
}

void Ledger::complete(Result result) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t first = result.piece.first;
  if (ends_at_a_hit_ && !result.hits.empty()) end_ = std::min(end_.value_or(first), first);
  backlog_ += 1 + result.hits.size();
  results_[first] = std::move(result);
  changed_.notify_all();
}

void Ledger::fail(Failure failure) {
  const std::lock_guard lock(mutex_);
  failures_.push_back(std::move(failure));
  changed_.notify_all();
}

Ledger::News Ledger::wait(std::chrono::milliseconds longest, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, longest, [&] { return results_.contains(next_) || !failures_.empty(); });
  News news;
  if (auto node = results_.extract(next_)) {
    next_ = node.mapped().piece.last + 1;
    backlog_ -= 1 + node.mapped().hits.size();
    news.result = std::move(node.mapped());
    changed_.notify_all();
  } else if (!failures_.empty()) {
    news.failure = failures_.front();
    failures_.erase(failures_.begin());
  }
  return news;
}

}  // namespace portakern::detail
