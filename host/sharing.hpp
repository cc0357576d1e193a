#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "host/backend.hpp"

namespace portakern::detail {

using Markers = std::vector<std::shared_ptr<Marker>>;

/// Keeps the queues of a context out of each other's way in memory that they use in turn: a block from the pool, or a
/// table that one of them has made. The order of their work on the caller's own data is the caller's to give.
///
/// While there is one queue, its order is enough, and nothing here calls the driver.
class Sharing {
 public:
  void add(Queue& queue);
  /// The queue has been drained.
  void remove(const Queue& queue) noexcept;

  /// Call this before `queue` touches the memory. It holds the queue until the fences are reached.
  void note_use(Memory& memory, Queue& queue);
  /// For memory whose handle leaves the library.
  void note_unknown_use(Memory& memory);

  /// The ends of all queues that have used the memory.
  Markers mark_users(const Memory& memory);
  /// Makes any other queue's use come after all that its users hold now.
  void fence(Memory& memory);
  void drain_all() noexcept;

  /// Whether `queue` can take an idle block without a wait. If so, the block is now that queue's.
  static bool claim(Memory& idle, const Queue& queue);

 private:
  Markers mark_users_locked(const Memory& memory);

  std::mutex mutex_;
  std::vector<Queue*> queues_;
  std::atomic<bool> has_had_several_ = false;
  // Stands for all work of the first queue until a second one comes, and only then gets its marker.
  Usage::Fence first_alone_ = std::make_shared<std::shared_ptr<Marker>>();
};

}  // namespace portakern::detail
