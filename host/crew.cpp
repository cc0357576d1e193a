#include "host/crew.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "host/arithmetic.hpp"
#include "host/parallel.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t most_threads = 16;  // Each copies some 4 GB/s on a server.
constexpr std::size_t part_bytes = 128 << 10;
// Copying this takes several times as long as starting a thread.
constexpr std::size_t bytes_for_a_thread = 1 << 20;
// A helper stays awake for the next chunk of a stream that keeps the link busy.
constexpr std::chrono::microseconds patience(300);

}  // namespace

Crew::~Crew() {
  const std::lock_guard lock(mutex_);
  ending_ = true;
  wake_.notify_all();
}

void Crew::share(std::size_t count, std::size_t bytes, Task task) {
  start(count, bytes, std::move(task));
  finish();
}

void Crew::copy(std::span<const std::byte> from, std::span<std::byte> to) {
  start_copy(from, to);
  finish();
}

void Crew::start_copy(std::span<const std::byte> from, std::span<std::byte> to) {
  start(from.size(), from.size(),
        [=](std::size_t first, std::size_t end) { std::memcpy(&to[first], &from[first], end - first); });
}

void Crew::finish() {
  while (unfinished_ > 0) {
    if (!take_a_part()) std::this_thread::yield();
  }
}

void Crew::start(std::size_t count, std::size_t bytes, Task task) {
  finish();
  if (count == 0) return;
  bytes_so_far_ += bytes;
  while (helpers_.size() + 1 < std::min({most_threads, host_threads(), bytes_so_far_ / bytes_for_a_thread})) {
    helpers_.emplace_back();
    // Deferred, and so never run, where the system has no thread to spare.
    helpers_.back() = std::async(std::launch::async | std::launch::deferred, [this] { serve(); });
  }

  task_ = std::move(task);
  count_ = count;
  part_size_ = divide_up(count, std::max<std::size_t>(bytes / part_bytes, 1));
  unfinished_ = divide_up(count, part_size_);
  std::unique_lock lock(mutex_);
  unclaimed_ = unfinished_.load();
  lock.unlock();
  wake_.notify_all();
}

bool Crew::take_a_part() {
  std::size_t left = unclaimed_;
  do {
    if (left == 0) return false;
  } while (!unclaimed_.compare_exchange_weak(left, left - 1));
  task_((left - 1) * part_size_, std::min(left * part_size_, count_));
  --unfinished_;
  return true;
}

void Crew::serve() {
  using Clock = std::chrono::steady_clock;
  for (auto last_part = Clock::now(); !ending_;) {
    if (take_a_part()) {
      last_part = Clock::now();
    } else if (Clock::now() - last_part < patience) {
      std::this_thread::yield();
    } else {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return unclaimed_ > 0 || ending_; });
    }
  }
}

}  // namespace portakern::detail
