#pragma once

#include <array>

namespace portakern::tools {

/// While this lives, the first SIGINT, SIGTERM or SIGHUP is held back, so that the program can put its state in order.
class HeldInterruption {
 public:
  HeldInterruption();
  HeldInterruption(const HeldInterruption&) = delete;
  HeldInterruption& operator=(const HeldInterruption&) = delete;
  /// Lets it end the program, if it has come.
  ~HeldInterruption();

  [[nodiscard]] static bool holds(void (*handler)(int));
  [[nodiscard]] static bool has_come();

 private:
  std::array<void (*)(int), 3> handlers_before_{};
};

}  // namespace portakern::tools
