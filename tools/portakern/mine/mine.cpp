#include <algorithm>
#include <future>
#include <random>

#include <fmt/format.h>

#include <portakern/search.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/mine/board.hpp"
#include "tools/portakern/search/job.hpp"

namespace portakern::tools {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds poll_interval = 1s;

// Pauses of 1, 2, 4 and so on up to 30 seconds.
std::chrono::seconds back_off(unsigned failures) { return std::min(1s * (1 << std::min(failures, 5U)), 30s); }

// The counts, and all that is printed. Any thread may call.
class Display {
 public:
  explicit Display(const std::string& place) : progress_(place, "H") {}

  void add_tries(double tries) {
    const std::lock_guard lock(mutex_);
    tries_ += tries;
    progress_.set_note(counts());
    progress_.show(tries_, 0);
  }

  /// Returns how many have been accepted.
  std::uint64_t add_receipt(const Receipt& receipt) {
    const std::lock_guard lock(mutex_);
    ++(receipt.accepted ? accepted_ : rejected_);
    progress_.clear();
    output_.write(fmt::format("{}, {}: {}\n", counts(), progress_.rate(tries_), receipt.text));
    output_.flush();
    return accepted_;
  }

  void warn(const std::string& message) {
    const std::lock_guard lock(mutex_);
    progress_.clear();
    complain(message);
  }

 private:
  [[nodiscard]] std::string counts() const { return fmt::format("accepted {}, rejected {}", accepted_, rejected_); }

  std::mutex mutex_;
  Output output_{"-"};
  ProgressLine progress_;
  double tries_ = 0;
  std::uint64_t accepted_ = 0;
  std::uint64_t rejected_ = 0;
};

class Miner {
 public:
  Miner(const Server& server, const std::vector<Device>& devices, std::optional<std::uint64_t> wanted)
      : server_(server), devices_(devices), wanted_(wanted), display_(name_of(devices)) {
    devices_.on_failure = [this](const Device& device, const Error& error) {
      report_failure(device.info().name, error);
      failed_.push_back(device);
    };
  }

  // Polling, searching and submitting each have a thread. The first to end ends the others.
  void run() {
    std::vector<std::future<void>> tasks;
    try {
      for (const auto task : {&Miner::submit_shares, &Miner::search_jobs, &Miner::poll}) {
        tasks.push_back(std::async(std::launch::async, [this, task] {
          const auto stop = [](std::stop_source* source) { source->request_stop(); };
          const std::unique_ptr<std::stop_source, decltype(stop)> stopper(&end_, stop);
          (this->*task)(end_.get_token());
        }));
      }
    } catch (const std::system_error& error) {
      end_.request_stop();
      throw LimitExceeded(fmt::format("mine needs three threads, and the system starts no more: {}", error.what()));
    }
    for (auto& task : tasks) task.get();
  }

 private:
  void poll(const std::stop_token& end) {
    for (unsigned failures = 0; !end.stop_requested();) {
      try {
        board_.set_work(server_.fetch_work(end));
        failures = 0;
        board_.wait_for_poll(poll_interval, end);
      } catch (const ServerError& error) {
        if (end.stop_requested()) return;
        const auto pause = back_off(failures++);
        display_.warn(fmt::format("no work from the server: {}; trying again in {} s", error.what(), pause.count()));
        board_.wait_for_poll(pause, end);
      }
    }
  }

  void search_jobs(const std::stop_token& end) {
    std::random_device random;
    while (const auto job = board_.wait_for_job(end)) {
      std::stop_source leave;
      const std::stop_callback when_stale(job->stale, [&] { leave.request_stop(); });
      const std::stop_callback at_the_end(end, [&] { leave.request_stop(); });
      std::array<std::uint8_t, 15> nonce_start{};  // Random, so that two miners do not repeat each other.
      std::ranges::generate(nonce_start, [&] { return static_cast<std::uint8_t>(random()); });
      const auto on_hit = [&](const Hit& hit) {
        const auto nonce = std::span(hit.message).subspan(job->work.hash.size());
        board_.add_share({{nonce.begin(), nonce.end()}, job->stale}, leave.get_token());
      };
      double counted = 0;
      const auto count = [&](double tried, double) { display_.add_tries(tried - std::exchange(counted, tried)); };
      try {
        search_all(devices_, amoveo_puzzle(job->work.hash, nonce_start, job->work.difficulty), {}, on_hit,
                   {leave.get_token(), count});
      } catch (const Stopped&) {
        for (const Device& device : std::exchange(failed_, {})) std::erase(devices_.devices, device);
      }
    }
  }

  void submit_shares(const std::stop_token& end) {
    while (const auto share = board_.wait_for_share(end)) {
      const auto receipt = deliver(*share, end);
      if (!receipt) continue;
      if (display_.add_receipt(*receipt) == wanted_) return;
      if (receipt->ends_work && !share->stale.stop_requested()) board_.set_work(std::nullopt);
    }
  }

  // A share is tried again only if it has surely not been sent.
  std::optional<Receipt> deliver(const Board::Share& share, const std::stop_token& end) {
    while (!share.stale.stop_requested() && !end.stop_requested()) {
      try {
        Receipt receipt = server_.submit(share.nonce, end);
        submit_failures_ = 0;
        return receipt;
      } catch (const ServerError& error) {
        if (end.stop_requested()) break;
        const auto pause = back_off(submit_failures_++);
        display_.warn(fmt::format("{}: {}; going on in {} s",
                                  error.was_sent ? "a share got no answer" : "cannot send a share", error.what(),
                                  pause.count()));
        board_.wait_while_current(share, pause, end);
        if (error.was_sent) break;
      }
    }
    return std::nullopt;
  }

  const Server& server_;
  SearchDevices devices_;
  std::vector<Device> failed_;
  std::optional<std::uint64_t> wanted_;
  unsigned submit_failures_ = 0;
  Display display_;
  Board board_;
  std::stop_source end_;
};

}  // namespace

int run_mine(const MineOptions& options) {
  const Server server(options.url, options.address);
  std::optional<std::uint64_t> wanted;
  if (options.shares) wanted = naming("--shares", [&] { return parse_count(*options.shares); });
  if (wanted == 0U) throw BadArgument("--shares is 0; give 1 or more, or leave it out to go on for ever");
  Miner(server, open_chosen_devices(options.device), wanted).run();
  return done;
}

}  // namespace portakern::tools
