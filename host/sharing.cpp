#include "host/sharing.hpp"

#include <algorithm>

namespace portakern::detail {
namespace {

bool is_reached(const Usage::Fence& fence) { return (*fence)->reached(); }

}  // namespace

void Sharing::add(Queue& queue) {
  const std::lock_guard lock(mutex_);
  if (!has_had_several_ && !queues_.empty()) {
    *first_alone_ = queues_.front()->mark();
    has_had_several_ = true;
  }
  queues_.push_back(&queue);
}

void Sharing::remove(const Queue& queue) noexcept {
  const std::lock_guard lock(mutex_);
  std::erase(queues_, &queue);
}

void Sharing::note_use(Memory& memory, Queue& queue) {
  if (!has_had_several_) return;
  const std::lock_guard lock(mutex_);
  Usage& usage = memory.usage;
  if (usage.user == &queue) return;
  usage.user = nullptr;
  while (!usage.fences.empty() && is_reached(usage.fences.back())) usage.fences.pop_back();
  for (const Usage::Fence& fence : usage.fences) queue.hold(**fence);
}

void Sharing::note_unknown_use(Memory& memory) {
  const std::lock_guard lock(mutex_);
  memory.usage.user = nullptr;
}

Markers Sharing::mark_users(const Memory& memory) {
  const std::lock_guard lock(mutex_);
  return mark_users_locked(memory);
}

Markers Sharing::mark_users_locked(const Memory& memory) {
  Markers markers;
  for (Queue* queue : queues_) {
    if (memory.usage.user == nullptr || memory.usage.user == queue) markers.push_back(queue->mark());
  }
  return markers;
}

void Sharing::fence(Memory& memory) {
  const std::lock_guard lock(mutex_);
  Usage& usage = memory.usage;
  if (!has_had_several_ && !queues_.empty()) {
    usage.user = queues_.front();
    if (usage.fences.empty()) usage.fences.push_back(first_alone_);
    return;
  }
  usage.fences.clear();
  for (auto& marker : mark_users_locked(memory)) {
    usage.fences.push_back(std::make_shared<std::shared_ptr<Marker>>(std::move(marker)));
  }
}

void Sharing::drain_all() noexcept {
  const std::lock_guard lock(mutex_);
  for (Queue* queue : queues_) queue->drain();
}

bool Sharing::claim(Memory& idle, const Queue& queue) {
  if (idle.usage.user == &queue) return true;
  if (!std::ranges::all_of(idle.usage.fences, is_reached)) return false;
  idle.usage = {&queue, {}};
  return true;
}

}  // namespace portakern::detail
