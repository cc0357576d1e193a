#include "host/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <portakern/watch.hpp>

namespace portakern::detail {

std::size_t host_threads() {
  static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());  // Asking may read a file.
  return count;
}

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task,
                     const std::function<void()>& meanwhile) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> is_abandoned = false;
  const auto work = [&] {
    const Watch watch([&] {
      if (is_abandoned) throw Stopped("the call that asked for this work has ended");
    });
    for (std::size_t index = next++; index < count; index = next++) task(index);
  };
  std::vector<std::future<void>> workers;
  try {
    // Deferred only where the system has no thread to spare.
    while (workers.size() < std::min(count, host_threads()))
      workers.push_back(std::async(std::launch::async | std::launch::deferred, work));
    meanwhile();
    for (auto& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(10)) == std::future_status::timeout) Watch::poll();
      worker.get();
    }
  } catch (...) {
    is_abandoned = true;
    throw;
  }
}

}  // namespace portakern::detail
