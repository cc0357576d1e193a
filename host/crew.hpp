#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <vector>

namespace portakern::detail {

/// Threads that help one caller to stage memory, since one core copies far slower than the link carries. They stay
/// from one chunk to the next: starting them takes about as long as copying a chunk.
class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Takes items `first` to `end - 1`, and does not throw.
  using Task = std::function<void(std::size_t first, std::size_t end)>;

  /// Runs `task` on parts of `count` items, which together move about `bytes` bytes.
  void share(std::size_t count, std::size_t bytes, Task task);
  void copy(std::span<const std::byte> from, std::span<std::byte> to);

  /// Leaves a copy to the helpers. The next call of any kind ends it, and the destructor abandons it.
  void start_copy(std::span<const std::byte> from, std::span<std::byte> to);
  void finish();

 private:
  void start(std::size_t count, std::size_t bytes, Task task);
  bool take_a_part();
  void serve();

  Task task_;
  std::size_t count_ = 0;
  std::size_t part_size_ = 0;
  std::size_t bytes_so_far_ = 0;
  std::atomic<std::size_t> unclaimed_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<bool> ending_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::future<void>> helpers_;  // Last, since they use the rest.
};

}  // namespace portakern::detail
