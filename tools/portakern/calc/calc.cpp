#include <algorithm>
#include <array>
#include <future>

#include <fmt/format.h>

#include <portakern/integer.hpp>

#include "tools/common/exit_status.hpp"
#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/common/text.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

using Operands = std::vector<Integer>;

struct Operation {
  std::string_view name;
  std::size_t operand_count;
  Integer (*apply)(const Operands&);
};

// A count from 2^64 on gives a result that is far too large, or that only its parity decides.
std::uint64_t count_of(const Integer& number, std::string_view role) {
  if (number.sign() < 0) throw BadArgument(fmt::format("the {} is negative; it must be 0 or more", role));
  auto limbs = number.to_limbs();
  if (limbs.size() > 2) return ~std::uint64_t{1} | limbs[0];
  limbs.resize(2);
  return std::uint64_t{limbs[1]} << 32 | limbs[0];
}

constexpr std::array operations{
    Operation{"add", 2, [](const Operands& x) { return x[0] + x[1]; }},
    Operation{"sub", 2, [](const Operands& x) { return x[0] - x[1]; }},
    Operation{"mul", 2, [](const Operands& x) { return x[0] * x[1]; }},
    Operation{"div", 2, [](const Operands& x) { return x[0] / x[1]; }},
    Operation{"rem", 2, [](const Operands& x) { return x[0] % x[1]; }},
    Operation{"fdiv", 2, [](const Operands& x) { return floor_divide(x[0], x[1]).quotient; }},
    Operation{"mod", 2, [](const Operands& x) { return floor_divide(x[0], x[1]).remainder; }},
    Operation{"shl", 2, [](const Operands& x) { return x[0] << count_of(x[1], "shift"); }},
    Operation{"shr", 2, [](const Operands& x) { return x[0] >> count_of(x[1], "shift"); }},
    Operation{"sqrt", 1, [](const Operands& x) { return sqrt(x[0]); }},
    Operation{"pow", 2, [](const Operands& x) { return pow(x[0], count_of(x[1], "exponent")); }},
    Operation{"powmod", 3, [](const Operands& x) { return powmod(x[0], x[1], x[2]); }},
};

const Operation& operation_of(const CalcOptions& options) {
  std::string names;
  for (const Operation& operation : operations) {
    names += fmt::format(" {}", operation.name);
    if (operation.name != options.operation) continue;
    if (options.operands.size() == operation.operand_count) return operation;
    throw BadArgument(fmt::format("{} takes {} operand{}, not {}", operation.name, operation.operand_count,
                                  operation.operand_count == 1 ? "" : "s", options.operands.size()));
  }
  throw BadArgument(fmt::format("'{}' is no operation; give one of:{}", options.operation, names));
}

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
  if (options.batch) return run_powmod_batch(options);
  const Operation& operation = operation_of(options);
  if (std::ranges::count(options.operands, "-") + std::ranges::count(options.operands, "@-") > 1) {
    throw BadArgument("only one operand can come from standard input");
  }
  Output output(options.output);
  const Device device = open_chosen_device(options.device);
  Operands operands;
  for (const std::string& text : options.operands) operands.push_back(read_operand(device, text, operands.size() + 1));
  // Where no thread can start, get() does the work, with no progress line.
  auto text = std::async(std::launch::async | std::launch::deferred, [&] {
    const Integer result = operation.apply(operands);
    return options.hex ? result.to_hex() : result.to_string();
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
