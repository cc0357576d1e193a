#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <portakern/control.hpp>
#include <portakern/device.hpp>

namespace portakern::tools {

/// Opens the device of --device, and says on a terminal if that is a CPU which nobody asked for.
Device open_chosen_device(const std::string& spec);

/// One line on a terminal's standard error that shows work of over a second: how far, how fast, how long, and where.
class ProgressLine {
 public:
  /// An empty unit shows no rate.
  ProgressLine(const Device& device, std::string_view unit);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// A total of zero is unknown. With nothing done, the line shows the time so far.
  void show(double done, double total);
  /// Makes room for other output, until the next show.
  void clear() noexcept;

  [[nodiscard]] Control control() {
    return {.progress = [this](double done, double total) { show(done, total); }};
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string device_name_;
  std::string unit_;
  bool on_terminal_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_show_ = start_ + std::chrono::seconds(1);
};

}  // namespace portakern::tools
