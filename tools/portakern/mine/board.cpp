#include "tools/portakern/mine/board.hpp"

#include <utility>

namespace portakern::tools {
namespace {

constexpr std::size_t most_unsent_shares = 64;

}  // namespace

void Board::set_work(const std::optional<Work>& work) {
  const std::lock_guard lock(mutex_);
  if (work == work_) return;
  work_ = work;
  poll_is_due_ = !work;
  std::exchange(staleness_, {}).request_stop();
  shares_.clear();
  changed_.notify_all();
}

std::optional<Board::Job> Board::wait_for_job(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return work_.has_value(); });
  if (stop.stop_requested() || !work_) return std::nullopt;
  return Job{*work_, staleness_.get_token()};
}

void Board::wait_for_poll(std::chrono::milliseconds pause, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, pause, [&] { return std::exchange(poll_is_due_, false); });
}

void Board::add_share(Share share, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return shares_.size() < most_unsent_shares; });
  if (stop.stop_requested() || share.stale.stop_requested()) return;
  shares_.push_back(std::move(share));
  changed_.notify_all();
}

std::optional<Board::Share> Board::wait_for_share(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return !shares_.empty(); });
  if (stop.stop_requested()) return std::nullopt;
  Share share = std::move(shares_.front());
  shares_.pop_front();
  changed_.notify_all();
  return share;
}

void Board::wait_while_current(const Share& share, std::chrono::milliseconds pause, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, pause, [&] { return share.stale.stop_requested(); });
}

}  // namespace portakern::tools
