#pragma once

#include <array>

namespace portakern::tools {

/// Makes the signals that the program's parent has it ignore, as nohup does, stay without effect, though drivers set
/// handlers for them. A write past the limit on a file's size then fails too, and does not kill. Call it before any
/// thread starts.
void keep_signals_ignored();

/// Has a signal that ends the program, or an abort, remove this one file first. Null means none.
void remove_when_killed(const char* path);

/// Undoes the handlers that a driver has set for those signals, which would swallow some and pass others by.
void take_back_fatal_signals();

/// While this lives, the first SIGINT, SIGTERM or SIGHUP is held back, so that the program can put its state in order.
class HeldInterruption {
 public:
  HeldInterruption();
  HeldInterruption(const HeldInterruption&) = delete;
  HeldInterruption& operator=(const HeldInterruption&) = delete;
  /// Lets it end the program, if it has come.
  ~HeldInterruption();

  [[nodiscard]] static bool has_come();

 private:
  std::array<void (*)(int), 3> handlers_before_{};
};

}  // namespace portakern::tools
