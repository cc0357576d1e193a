#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "host/backend.hpp"

namespace portakern::detail {

/// Keeps freed allocations for reuse, since a fresh one costs as much as dozens of launches.
class Pool {
 public:
  using Allocator = std::function<std::shared_ptr<Memory>(std::size_t)>;

  struct Limits {
    std::size_t total = 0;  ///< Blocks in use and idle together.
    std::size_t idle = 0;
    std::size_t block = 0;
  };

  Pool(Allocator allocator, const Limits& limits) : allocator_(std::move(allocator)), limits_(limits) {}

  /// A block of at least `size` bytes: an idle one that `claim` agrees to, or else a fresh one. It comes back with its
  /// last owner, and the pool outlives it.
  using Claim = std::function<bool(Memory&)>;
  std::shared_ptr<Memory> take(
      std::size_t size, const Claim& claim = [](Memory&) { return true; });

  /// Frees the idle blocks, and tells whether there were any.
  bool trim();

  /// The bytes of the total that are not in use.
  [[nodiscard]] std::size_t available();
  [[nodiscard]] const Limits& limits() const { return limits_; }

 private:
  struct Block {
    std::shared_ptr<Memory> memory;
    std::size_t size = 0;
  };
  using Blocks = std::list<Block>;  // Moving a block between two lists cannot throw.

  Blocks::iterator find_or_allocate(std::size_t size, const Claim& claim);
  void give_back(Blocks::iterator block) noexcept;
  void shrink_idle_to(std::size_t size) noexcept;

  Allocator allocator_;
  Limits limits_;
  std::mutex mutex_;
  Blocks used_;
  Blocks idle_;  // The latest first.
  std::size_t used_bytes_ = 0;
  std::size_t idle_bytes_ = 0;
};

}  // namespace portakern::detail
