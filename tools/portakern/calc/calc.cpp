#include <algorithm>
#include <future>

#include <fmt/format.h>

#include <portakern/integer.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/calc/operations.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

Integer read_operand(const Device& device, const std::string& text, std::size_t number) {
  if (!text.starts_with('@') && text != "-") {
    return naming(fmt::format("operand {}", number), [&] { return Integer(device, text); });
  }
  Input file(text == "-" ? text : text.substr(1));
  const std::string content = file.read_text(Integer::max_bits / 2);
  return naming(file.name(), [&] { return Integer(device, content); });
}

}  // namespace

int run_calc(const CalcOptions& options) {
  if (options.batch) return run_calc_batch(options);
  const Operation& operation = find_operation(options.operation, false);
  if (const std::size_t count = operation.roles.size(); options.operands.size() != count) {
    throw BadArgument(fmt::format("{} takes {} operand{}, not {}", operation.name, count, count == 1 ? "" : "s",
                                  options.operands.size()));
  }
  if (std::ranges::count(options.operands, "-") + std::ranges::count(options.operands, "@-") > 1) {
    throw BadArgument("only one operand can come from standard input");
  }
  Output output(options.output);
  const Device device = open_chosen_device(options.device);
  Operands operands;
  for (const std::string& text : options.operands) operands.push_back(read_operand(device, text, operands.size() + 1));
  // Where no thread can start, get() does the work, with no progress line.
  auto text = std::async(std::launch::async | std::launch::deferred, [&] {
    const std::optional<Integer> result = operation.apply(operands);
    if (!result) throw std::domain_error("there is no inverse: operand 1 shares a factor with the modulus");
    return operation.text_of(*result, options.hex);
  });
  for (ProgressLine progress(device, "");
       text.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout;) {
    progress.show(0, 0);
  }
  output.write(text.get());
  output.write("\n");
  output.commit();
  return done;
}

}  // namespace portakern::tools
