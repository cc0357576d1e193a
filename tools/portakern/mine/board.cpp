#include "tools/portakern/mine/board.hpp"

#include <utility>

namespace portakern::tools {
namespace {

constexpr std::size_t most_unsent_shares = 64;

}  // namespace

std::stop_token Board::post(Work work, OlderShares older) {
  const std::lock_guard lock(mutex_);
  rounds_left_ = work.rounds;
  work_ = std::make_shared<const Work>(std::move(work));
  std::exchange(replacement_, {}).request_stop();
  if (older == OlderShares::stale) {
    std::exchange(staleness_, {}).request_stop();
    shares_.clear();
  }
  changed_.notify_all();
  return staleness_.get_token();
}

void Board::withdraw() { post({.round = {}, .rounds = 0}, OlderShares::stale); }

std::optional<Board::Turn> Board::wait_for_turn(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return rounds_left_ > 0; });
  if (stop.stop_requested()) return std::nullopt;
  return Turn{work_, next_round_++, --rounds_left_ == 0, replacement_.get_token(), staleness_.get_token()};
}

void Board::add_share(Share share, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool has_room = changed_.wait(lock, stop, [&] { return shares_.size() < most_unsent_shares; });
  if (!has_room || share.stale.stop_requested()) return;
  shares_.push_back(std::move(share));
  changed_.notify_all();
}

std::optional<Share> Board::wait_for_share(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return !shares_.empty(); });
  if (stop.stop_requested()) return std::nullopt;
  Share share = std::move(shares_.front());
  shares_.pop_front();
  changed_.notify_all();
  return share;
}

void Board::pause(std::chrono::milliseconds time, const std::stop_token& stop, const std::stop_token& stale) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, time, [&] { return stale.stop_requested(); });
}

}  // namespace portakern::tools
