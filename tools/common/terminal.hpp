#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/control.hpp>
#include <portakern/device.hpp>

namespace portakern::tools {

/// Opens the device of --device. A terminal is told if that is a CPU which nobody asked for, and of long compiling.
Device open_chosen_device(const std::string& spec);
/// The same where it may be "all" or a comma list.
std::vector<Device> open_chosen_devices(const std::string& specs);
std::string name_of(const std::vector<Device>& devices);

/// The device of --device, which is opened at its first use: that takes longer than many jobs.
class LazyDevice {
 public:
  explicit LazyDevice(std::string spec) : spec_(std::move(spec)) {}

  [[nodiscard]] bool was_named() const { return !spec_.empty(); }
  const Device& get() { return device_ ? *device_ : device_.emplace(open_chosen_device(spec_)); }

 private:
  std::string spec_;
  std::optional<Device> device_;
};

/// One line on a terminal's standard error that shows work of over a second: how far, how fast, how long, and where.
class ProgressLine {
 public:
  /// An empty unit shows no rate.
  ProgressLine(std::string place, std::string_view unit);
  ProgressLine(const Device& device, std::string_view unit) : ProgressLine(device.info().name, unit) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// A total of zero is unknown. With nothing done, the line shows the time so far. What was done before
  /// this line was made does not count for the rate.
  void show(double done, double total, double done_before = 0);
  void set_place(const std::string& place) { place_ = place; }
  /// Text to show after the figures.
  void set_note(const std::string& note) { note_ = ", " + note; }
  /// Such as "20 GH/s".
  [[nodiscard]] std::string rate(double done) const;
  /// Makes room for other output, until the next show.
  void clear() noexcept;

  [[nodiscard]] Control control() {
    return {.progress = [this](double done, double total) { show(done, total); }};
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  std::string place_;
  std::string note_;
  std::string unit_;
  bool on_terminal_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_show_ = start_ + std::chrono::seconds(1);
};

}  // namespace portakern::tools
