#include "tools/portakern/mine/stratum/client.hpp"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tools/common/text.hpp"
#include "tools/portakern/mine/stratum/session.hpp"

namespace portakern::tools::stratum {
namespace {

constexpr std::uint64_t most_unanswered_shares = 64;

// An extra nonce of a byte or two comes round again, and so may a job.
class RecentShares {
 public:
  /// False if it is among them.
  bool add(const Hit& hit) {
    const auto [place, is_new] = digests_.emplace(hit.digest.begin(), hit.digest.end());
    if (is_new) order_.push_back(place);
    if (order_.size() > capacity) {
      digests_.erase(order_.front());
      order_.pop_front();
    }
    return is_new;
  }

 private:
  static constexpr std::size_t capacity = 1 << 16;

  std::set<std::string> digests_;
  std::deque<std::set<std::string>::iterator> order_;
};

// Keeps a session open, and lets two threads share it.
class Client : public Source {
 public:
  explicit Client(Settings settings) : settings_(std::move(settings)), next_endpoint_(settings_.pool) {}

  bool attend(const Desk& desk) override {
    if (!session_) open(desk);
    try {
      if (!take_line()) session_->wait();
      return session_->has_proved_sound();
    } catch (const Redirected& redirect) {
      next_endpoint_.port = redirect.port;
      close(desk);
      throw;
    } catch (const ServerError&) {
      close(desk);
      throw;
    }
  }

  // A session's end makes its shares stale, so any other share is of the open one.
  void submit(const Share& share, const Desk& desk) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, desk.end, [&] {
      return share.stale.stop_requested() ||
             session_->unanswered_shares() < std::min(most_unanswered_shares, desk.display.shares_still_wanted());
    });
    if (!desk.end.stop_requested() && !share.stale.stop_requested() && sent_.add(share.hit)) session_->submit(share);
  }

  [[nodiscard]] bool tells_stale() const override { return true; }

 private:
  // A redirect holds for one connection.
  void open(const Desk& desk) {
    auto session = std::make_unique<Session>(settings_, std::exchange(next_endpoint_, settings_.pool), desk);
    const std::lock_guard lock(mutex_);
    session_ = std::move(session);
  }

  bool take_line() {
    const std::lock_guard lock(mutex_);
    const bool had_one = session_->take_line();
    changed_.notify_all();
    session_->check_deadlines();
    return had_one;
  }

  void close(const Desk& desk) {
    const std::lock_guard lock(mutex_);
    desk.board.withdraw();
    if (const std::size_t lost = session_->unanswered_shares(); lost > 0) {
      desk.display.tell(fmt::format("{} {} got no answer", lost, lost == 1 ? "share" : "shares"));
    }
    session_.reset();
    changed_.notify_all();
  }

  Settings settings_;
  Endpoint next_endpoint_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::unique_ptr<Session> session_;
  RecentShares sent_;
};

}  // namespace

std::unique_ptr<Source> source(Settings settings) {
  if (trimmed(settings.user).empty()) throw BadArgument("a Stratum pool needs --user, with your account or address");
  try {
    static_cast<void>(nlohmann::json::array({settings.user, settings.password}).dump());
  } catch (const nlohmann::json::type_error&) {
    throw BadArgument("--user and --password must be UTF-8");
  }
  return std::make_unique<Client>(std::move(settings));
}

}  // namespace portakern::tools::stratum
