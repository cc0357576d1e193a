#include <portakern/watch.hpp>

#include <utility>

namespace portakern {
namespace {

constexpr std::chrono::milliseconds check_interval(20);
constexpr double seconds_between_marks = 0.05;

thread_local Watch* innermost = nullptr;

}  // namespace

Watch::Watch(std::function<void()> check)
    : check_(std::move(check)),
      outer_(std::exchange(innermost, this)),
      next_check_(std::chrono::steady_clock::now() + check_interval) {}

Watch::~Watch() { innermost = outer_; }

void Watch::poll() {
  for (Watch* watch = innermost; watch != nullptr; watch = watch->outer_) {
    if (std::chrono::steady_clock::now() < watch->next_check_) continue;
    watch->check_();
    watch->next_check_ = std::chrono::steady_clock::now() + check_interval;
  }
}

void Watch::pace(const Device& device, double seconds) {
  if (innermost == nullptr) return;
  innermost->unmarked_seconds_ += seconds;
  if (innermost->unmarked_seconds_ >= seconds_between_marks) {
    innermost->unmarked_seconds_ = 0;
    // The mark before this one, so that the device never runs dry.
    std::exchange(innermost->last_mark_, device.record()).wait();
  }
  poll();
}

}  // namespace portakern
