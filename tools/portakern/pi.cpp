#include <fmt/format.h>

#include <portakern/pi.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {

int run_pi(const PiOptions& options) {
  const std::uint64_t digits = parse_count(options.digits);
  if (digits > max_pi_digits) {
    throw LimitExceeded(fmt::format("{} decimals of pi were asked for; the limit is {}", digits, max_pi_digits));
  }
  Output output(options.output);
  const Device device = open_chosen_device(options.device);
  ProgressLine progress(device, "digits");
  const std::string text = pi(device, digits, progress.control());
  progress.clear();
  output.write(text);
  output.write("\n");
  output.commit();
  return done;
}

}  // namespace portakern::tools
