#include "host/pool.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "host/arithmetic.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t smallest_block = 256;
constexpr std::size_t most_idle_blocks = 512;  // Bounds the search for one.

// Eight sizes to an octave: near sizes share blocks, and at most an eighth is wasted.
std::size_t size_class(std::size_t size) { return round_up(size, std::max(smallest_block, std::bit_floor(size) / 8)); }

}  // namespace

std::shared_ptr<Memory> Pool::take(std::size_t size, const Claim& claim) {
  if (size > limits_.block) {
    throw LimitExceeded(fmt::format(
        "a buffer of {} bytes was asked for, but the device's largest has {}; split the data", size, limits_.block));
  }
  std::unique_lock lock(mutex_);
  const auto block = find_or_allocate(std::max<std::size_t>(size, 1), claim);
  used_.splice(used_.begin(), idle_, block);
  used_bytes_ += block->size;
  idle_bytes_ -= block->size;
  lock.unlock();  // The deleter runs at once if shared_ptr throws.
  return {block->memory.get(), [this, block](Memory*) { give_back(block); }};
}

Pool::Blocks::iterator Pool::find_or_allocate(std::size_t size, const Claim& claim) {
  const std::size_t room = limits_.total - used_bytes_;
  if (size > room) {
    throw OutOfMemory(
        fmt::format("{} bytes were asked for, but {} of the budget of {} are in use; free some buffers, raise "
                    "PORTAKERN_MEMORY_LIMIT if it is set, or use a larger device",
                    size, used_bytes_, limits_.total));
  }
  const std::size_t rounded = std::min({size_class(size), limits_.block, room});
  const auto found = std::ranges::find_if(
      idle_, [&](const Block& b) { return b.size >= size && b.size <= rounded && claim(*b.memory); });
  if (found != idle_.end()) return found;

  shrink_idle_to(room - rounded);
  idle_.push_front({allocator_(rounded), rounded});
  idle_bytes_ += rounded;
  claim(*idle_.front().memory);
  return idle_.begin();
}

void Pool::give_back(Blocks::iterator block) noexcept {
  const std::lock_guard lock(mutex_);
  used_bytes_ -= block->size;
  if (block->size > limits_.idle || block->memory->usage.is_spoilt) {
    used_.erase(block);
    return;
  }
  idle_bytes_ += block->size;
  idle_.splice(idle_.begin(), used_, block);
  shrink_idle_to(limits_.idle);
}

void Pool::shrink_idle_to(std::size_t size) noexcept {
  while (idle_bytes_ > size || idle_.size() > most_idle_blocks) {
    idle_bytes_ -= idle_.back().size;
    idle_.pop_back();
  }
}

std::size_t Pool::available() {
  const std::lock_guard lock(mutex_);
  return limits_.total - used_bytes_;
}

bool Pool::trim() {
  const std::lock_guard lock(mutex_);
  const bool any = !idle_.empty();
  shrink_idle_to(0);
  return any;
}

}  // namespace portakern::detail
