#include "tools/common/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include <fmt/core.h>

#include "host/settings.hpp"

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

Device open_or_point_to_probe(const std::string& spec) {
  try {
    return Device::open(spec);
  } catch (const NoDevice& error) {
    throw NoDevice(fmt::format("{}\nportakern-probe explains a GPU that is missing.", error.what()));
  }
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Device open_chosen_device(const std::string& spec) {
  Device device = open_or_point_to_probe(spec);
  const bool asked = !spec.empty() || !detail::environment("PORTAKERN_DEVICE").empty();
  if (!asked && device.info().type == DeviceType::cpu && isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr,
               "portakern: no GPU was found, so this runs on the CPU. portakern-probe says why; --device cpu "
               "hides this note.\n");
  }
  return device;
}

ProgressLine::ProgressLine(const Device& device, std::string_view unit)
    : device_name_(device.info().name), unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(double done, double total) {
  const auto now = Clock::now();
  if (!on_terminal_ || now < next_show_) return;
  next_show_ = now + std::chrono::milliseconds(200);

  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::string line = duration_text(seconds) + " so far";
  if (done > 0) {
    line = total >= done ? fmt::format("{:.1f}%", 100 * done / total) : with_prefix(done, unit_);
    if (!unit_.empty()) line += fmt::format(", {}/s", with_prefix(done / seconds, unit_));
    if (total >= done) line += fmt::format(", {} left", duration_text((total - done) / done * seconds));
  }
  line += " on " + device_name_;
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, terminal_width() - 1));  // A wrapped line could not be rewritten.
  shown_ = true;
}

void ProgressLine::clear() noexcept {
  if (shown_) std::fputs("\r\x1b[K", stderr);
  shown_ = false;
}

}  // namespace portakern::tools
