#include "tools/common/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "tools/common/exit_status.hpp"
#include "tools/common/interruption.hpp"

namespace portakern::tools {
namespace {

std::string with_prefix(double value, std::string_view unit) {
  for (const char* prefix : {"", "k", "M", "G", "T"}) {
    if (value < 999.5) return fmt::format("{:.3g} {}{}", value, prefix, unit);
    value /= 1000;
  }
  return fmt::format("{:.0f} P{}", value, unit);
}

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 2 * 86400) return fmt::format("{:.0f} h", seconds / 3600);
  if (seconds < 730 * 86400) return fmt::format("{:.0f} days", seconds / 86400);
  return fmt::format("{:.0f} years", seconds / (365.25 * 86400));
}

template <class Open>
auto pointing_to_probe(const Open& open) {
  try {
    return open();
  } catch (const NoDevice& error) {
    throw NoDevice(fmt::format("{}\nportakern-probe explains a GPU that is missing.", error.what()));
  }
}

void note_fallback(const std::string& spec, const Device& device) {
  const char* const setting = std::getenv("PORTAKERN_DEVICE");
  const bool was_chosen = !spec.empty() || (setting != nullptr && *setting != '\0');
  if (!was_chosen && device.info().type == DeviceType::cpu && isatty(STDERR_FILENO) != 0) {
    complain("no GPU was found, so this runs on the CPU. portakern-probe says why; --device cpu hides this note.");
  }
}

void note_compiling(const Device& device) {
  if (isatty(STDERR_FILENO) == 0) return;
  device.on_slow_build([] {
    static std::atomic_flag was_said;
    if (was_said.test_and_set()) return;
    std::fputs("\r\x1b[K", stderr);  // A line of progress may stand there.
    complain("compiling kernels for this device. Later runs take them from a cache.");
  });
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Device open_chosen_device(const std::string& spec) {
  Device device = pointing_to_probe([&] { return Device::open(spec); });
  take_back_fatal_signals();
  note_fallback(spec, device);
  note_compiling(device);
  return device;
}

std::vector<Device> open_chosen_devices(const std::string& specs) {
  auto devices = pointing_to_probe([&] { return Device::open_several(specs); });
  take_back_fatal_signals();
  note_fallback(specs, devices.front());
  for (const Device& device : devices) note_compiling(device);
  return devices;
}

std::string name_of(const std::vector<Device>& devices) {
  return devices.size() == 1 ? devices.front().info().name : fmt::format("{} devices", devices.size());
}

ProgressLine::ProgressLine(std::string place, std::string_view unit)
    : place_(std::move(place)), unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0) {}

std::string ProgressLine::rate(double done) const { return with_prefix(done / seconds(), unit_) + "/s"; }

void ProgressLine::show(double done, double total, double done_before) {
  if (!on_terminal_ || Clock::now() < next_show_) return;
  next_show_ = Clock::now() + std::chrono::milliseconds(200);

  std::string line = duration_text(seconds()) + " so far";
  if (const double done_here = done - done_before; done_here > 0) {
    line = total >= done ? fmt::format("{:.1f}%", 100 * done / total) : with_prefix(done, unit_);
    if (!unit_.empty()) line += ", " + rate(done_here);
    if (total >= done) line += fmt::format(", {} left", duration_text((total - done) / done_here * seconds()));
  }
  line += note_ + " on " + place_;
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, terminal_width() - 1));  // A wrapped line could not be rewritten.
  shown_ = true;
}

void ProgressLine::clear() noexcept {
  if (shown_) std::fputs("\r\x1b[K", stderr);
  shown_ = false;
}

}  // namespace portakern::tools
