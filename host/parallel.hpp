#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace portakern::detail {

inline std::size_t host_threads() {
  static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());  // Asking may read a file.
  return count;
}

/// Runs `task` for 0 to count - 1, started in that order, on the host's cores. The calling thread runs `meanwhile`.
inline void run_in_parallel(
    std::size_t count, const std::function<void(std::size_t)>& task, const std::function<void()>& meanwhile = [] {}) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers;
  for (std::size_t i = 0; i < std::min(count, host_threads()); ++i) {
    // Deferred only where the system has no thread to spare.
    workers.push_back(std::async(std::launch::async | std::launch::deferred, [&] {
      for (std::size_t index = next++; index < count; index = next++) task(index);
    }));
  }
  meanwhile();
  for (auto& worker : workers) worker.get();
}

}  // namespace portakern::detail
