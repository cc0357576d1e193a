#pragma once

#include <chrono>
#include <functional>

#include <portakern/device.hpp>

namespace portakern {

/// Lets any long call be ended. While a Watch lives, the calls of its thread run `check` now and then, and what that
/// throws ends the call. To that end, calls on views then queue only a little ahead of the device.
///
/// `check` makes no call of the library. A compiler's run is not cut short.
class Watch {
 public:
  explicit Watch(std::function<void()> check);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// For the library's own use: between the steps of long work, and after queueing `seconds` of it.
  static void poll();
  static void pace(const Device& device, double seconds);

 private:
  std::function<void()> check_;
  Watch* outer_;
  std::chrono::steady_clock::time_point next_check_;
  double unmarked_seconds_ = 0;
  Event last_mark_;
};

}  // namespace portakern
