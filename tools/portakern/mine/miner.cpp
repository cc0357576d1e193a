#include "tools/portakern/mine/miner.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include <fmt/format.h>

#include "tools/portakern/search/job.hpp"

namespace portakern::tools {
namespace {

using namespace std::chrono_literals;

// Pauses of 1, 2, 4 and so on up to 30 seconds.
std::chrono::seconds back_off(unsigned failures) { return std::min(1s * (1 << std::min(failures, 5U)), 30s); }

class Miner {
 public:
  Miner(Source& source, const std::vector<Device>& devices, std::uint64_t wanted)
      : source_(source),
        devices_(devices),
        working_devices_(devices.size()),
        display_(name_of(devices), source.tells_stale(), wanted, end_) {}

  // Attending, submitting and each device have a thread. The first to throw ends the others.
  void run() {
    std::vector<std::future<void>> tasks;
    const auto start = [&](auto task, const auto&... arguments) {
      tasks.push_back(std::async(std::launch::async, [=, this] {
        try {
          (this->*task)(arguments...);
        } catch (...) {
          end_.request_stop();
          throw;
        }
      }));
    };
    try {
      start(&Miner::submit_shares);
      for (const Device& device : devices_) start(&Miner::take_turns, device);
      start(&Miner::attend);
    } catch (const std::system_error& error) {
      end_.request_stop();
      throw LimitExceeded(fmt::format("mine needs three threads or more, and the system refuses: {}", error.what()));
    }
    for (auto& task : tasks) task.get();
  }

 private:
  void attend() {
    for (unsigned failures = 0; !end_.stop_requested();) {
      try {
        if (source_.attend(desk_)) failures = 0;
      } catch (const ServerError& error) {
        if (end_.stop_requested()) return;
        const auto pause = std::max(back_off(failures++), error.least_pause);
        display_.tell(fmt::format("no work from the server: {}; trying again in {} s", error.what(), pause.count()));
        board_.pause(pause, desk_.end);
      }
    }
  }

  // Devices share no round: a GPU is through 2^32 nonces in a few pieces, and would wait for the others at each end.
  void take_turns(const Device& device) {
    try {
      while (const auto turn = board_.wait_for_turn(desk_.end)) search_turn(device, *turn);
    } catch (const Error& error) {
      if (--working_devices_ == 0) throw;
      report_failure(device.info().name, error);
    }
  }

  void search_turn(const Device& device, const Board::Turn& turn) {
    std::stop_source leave;
    const std::stop_callback when_replaced(turn.replaced, [&] { leave.request_stop(); });
    const std::stop_callback at_the_end(desk_.end, [&] { leave.request_stop(); });
    const Round round = turn.work->round(turn.number);
    const auto on_hit = [&](const Hit& hit) { board_.add_share({hit, round.labels, turn.stale}, leave.get_token()); };
    double counted = 0;
    const auto count = [&](double tried, double) { display_.add_tries(tried - std::exchange(counted, tried)); };
    try {
      search_all(device, round.puzzle, {}, on_hit, {leave.get_token(), count});
    } catch (const Stopped&) {
      return;
    }
    if (turn.is_last) display_.tell("the job has no more nonces; waiting for the next");
  }

  void submit_shares() {
    while (const auto share = board_.wait_for_share(desk_.end)) deliver(*share);
  }

  // A share is tried again only if it has surely not been sent. New work ends the pause, since the server is back.
  void deliver(const Share& share) {
    while (!share.stale.stop_requested() && !end_.stop_requested()) {
      try {
        source_.submit(share, desk_);
        submit_failures_ = 0;
        return;
      } catch (const ServerError& error) {
        if (end_.stop_requested()) return;
        const auto pause = back_off(submit_failures_++);
        display_.tell(fmt::format("{}: {}; going on in {} s",
                                  error.was_sent ? "a share got no answer" : "cannot send a share", error.what(),
                                  pause.count()));
        board_.pause(pause, desk_.end, share.stale);
        if (error.was_sent) return;
      }
    }
  }

  Source& source_;
  const std::vector<Device>& devices_;
  std::atomic<std::size_t> working_devices_;
  unsigned submit_failures_ = 0;
  std::stop_source end_;
  Display display_;
  Board board_;
  Desk desk_{board_, display_, end_.get_token()};
};

}  // namespace

void mine(Source& source, const std::vector<Device>& devices, std::uint64_t shares) {
  Miner(source, devices, shares).run();
}

}  // namespace portakern::tools
