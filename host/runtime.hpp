#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "host/context.hpp"

namespace portakern::detail {

/// A secret is zeroed on the device before the pool gets its memory back.
enum class Content { plain, secret };

/// Waits without spinning a core, as a driver's own wait may.
void wait_for(Marker& marker);

/// The state behind a Device: one queue of a context. Each region that it hands out keeps it alive.
class Runtime : public std::enable_shared_from_this<Runtime> {
 public:
  /// For a pipeline's transfers, so that they overlap the kernels.
  struct SideQueues {
    std::unique_ptr<Queue> upload;
    std::unique_ptr<Queue> download;
  };

  Runtime(std::shared_ptr<Context> context, std::unique_ptr<Queue> queue);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  [[nodiscard]] const DeviceInfo& info() const { return context_->info(); }
  [[nodiscard]] const Traits& traits() const { return context_->traits(); }
  [[nodiscard]] std::size_t memory_budget() const { return context().memory_budget(); }
  [[nodiscard]] std::size_t memory_available() const { return context().memory_available(); }

  /// These three refuse the child of a fork.
  [[nodiscard]] Context& context() const;
  [[nodiscard]] Queue& queue() const;
  const SideQueues& side_queues();

  /// Another queue of the context: `queue`, or a new one.
  [[nodiscard]] Device sibling(std::unique_ptr<Queue> queue = nullptr) const;
  [[nodiscard]] bool shares_with(const Runtime& other) const { return context_ == other.context_; }

  Region allocate(std::size_t size, Content content = Content::plain);
  std::shared_ptr<std::byte> allocate_pinned(std::size_t size);
  /// A region of memory that the caller of the library has. `owner` lives until the queued work on it has ended.
  Region adopt(std::shared_ptr<Memory> memory, std::size_t offset, std::size_t size,
               std::shared_ptr<const void> owner = nullptr);
  /// The constant table known as `key`, of `size` bytes or more. It is kept for later calls until memory runs short.
  /// `fill` queues the making of a new one.
  Region table(const void* key, std::size_t size, const std::function<void(const Region&)>& fill);
  /// Uploads a copy of a few values, and unlike Device::upload does not wait for the queue. Its staging is wiped.
  template <class T>
  View<const T> send(std::span<const T> values, Content content = Content::plain) {
    return View<const T>(send_bytes(std::as_bytes(values), content));
  }

  /// Throws BadArgument for another context's memory.
  void check_owner(const Region& region) const;
  /// The same for several views, before any is written. A span passes.
  template <class... Arguments>
  void check_owners(const Arguments&... arguments) const {
    const auto check = [&](const auto& argument) {
      if constexpr (requires { argument.region(); }) check_owner(argument.region());
    };
    (check(arguments), ...);
  }
  /// The same, for memory that this queue is about to touch.
  void use(const Region& region) const;
  /// Lets other queues read what this one has been asked to write there, with no event from the caller.
  void publish(const Region& region) const { context().sharing().fence(*region.memory); }
  /// Whether transfers can use this host memory as it is, with no staging.
  [[nodiscard]] bool reaches(std::span<const std::byte> bytes) const;

  /// These queue their work. Host memory is in reach, and the sizes are equal and not zero.
  void write(std::span<const std::byte> from, const Region& to) const;
  void read(const Region& from, std::span<std::byte> to) const;
  void copy(const Region& from, const Region& to) const;
  void zero(const Region& region);

  /// Holds `object` until the markers are reached. A later call lets go of it.
  void keep(std::shared_ptr<const void> object, Markers markers);
  void wait(Marker& marker);
  void finish() { wait(*queue().mark()); }
  void drain() noexcept;

 private:
  struct Kept {
    std::shared_ptr<const void> object;
    Markers markers;
  };

  Region send_bytes(std::span<const std::byte> bytes, Content content);
  void wipe_secret(const Region& region) noexcept;
  void release_done();

  std::shared_ptr<Context> context_;  // Before all that holds its handles.
  std::unique_ptr<Queue> queue_;
  std::mutex mutex_;
  SideQueues side_queues_;
  std::deque<Kept> kept_;  // The oldest first.
};

Device open_device(const DeviceEntry& entry, Settings settings = Settings::from_environment());

/// The Device of a queue of the caller's: the one that has it already, or else a new one, in the context of any that
/// has the same `context`. `describe` opens a back end on that context, and `retain` wraps the queue.
Device adopt_queue(const Handle& context, const Handle& queue, const std::function<DeviceEntry()>& describe,
                   const std::function<std::unique_ptr<Queue>(Backend&)>& retain);

/// A queue, memory or a marker as one back end has it. `what` names it for the BadArgument, if it is the other's.
template <class Native, class Any>
const Native& as_native(const Any& any, const std::string& what) {
  if (const auto* found = dynamic_cast<const Native*>(&any)) return *found;
  throw BadArgument(what + " is of the other back end; Device::info() tells which");
}

/// Stops an exception from leaving while a queued transfer still uses host memory. Declare it after that memory.
class DrainOnError {
 public:
  explicit DrainOnError(Runtime& runtime) : runtime_(runtime) {}
  DrainOnError(const DrainOnError&) = delete;
  DrainOnError& operator=(const DrainOnError&) = delete;
  ~DrainOnError() {
    if (std::uncaught_exceptions() > exceptions_) runtime_.drain();
  }

 private:
  Runtime& runtime_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace portakern::detail
