#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include <portakern/pi.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

// A double holds every count up to the limit exactly.
std::uint64_t parse_digits(std::string_view text) {
  double digits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), digits);
  // Without an exponent, a point is more likely a separator of thousands, as in 1.000.
  const bool has_bare_point =
      text.find('.') != std::string_view::npos && text.find_first_of("eE") == std::string_view::npos;
  if (error != std::errc() || end != text.data() + text.size() || digits < 0 || digits != std::floor(digits) ||
      has_bare_point) {
    throw BadArgument(fmt::format("'{}' is no count of decimals; write one as 1000000 or 1e6", text));
  }
  if (digits > static_cast<double>(max_pi_digits)) {
    throw LimitExceeded(fmt::format("{:.0f} decimals of pi were asked for; the limit is {}", digits, max_pi_digits));
  }
  return static_cast<std::uint64_t>(digits);
}

}  // namespace

int run_pi(const PiOptions& options) {
  const std::uint64_t digits = parse_digits(options.digits);
  const Device device = open_chosen_device(options.device);
  Output output(options.output);
  ProgressLine progress(device, "digits");
  const std::string text = pi(device, digits, progress.control());
  progress.clear();
  output.write(text);
  output.write("\n");
  output.commit();
  return done;
}

}  // namespace portakern::tools
