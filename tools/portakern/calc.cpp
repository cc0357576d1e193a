#include <algorithm>
#include <array>

#include <fmt/core.h>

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

// Any count from 2^64 on has the effect of 2^64 - 1: a result that is trivial, or far too large.
std::uint64_t count_of(const Integer& number, std::string_view role) {
  if (number.sign() < 0) throw BadArgument(fmt::format("the {} is negative; it must be 0 or more", role));
  if (number.limbs().size() > 2) return ~std::uint64_t{0};
  auto limbs = number.to_limbs();
  limbs.resize(2);
  return std::uint64_t{limbs[1]} << 32 | limbs[0];
}

constexpr std::array operations{
    Operation{"add", 2, [](const Operands& x) { return x[0] + x[1]; }},
    Operation{"sub", 2, [](const Operands& x) { return x[0] - x[1]; }},
    Operation{"shl", 2, [](const Operands& x) { return x[0] << count_of(x[1], "shift"); }},
    Operation{"shr", 2, [](const Operands& x) { return x[0] >> count_of(x[1], "shift"); }},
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
  if (!text.starts_with('@')) return naming(fmt::format("operand {}", number), [&] { return Integer(device, text); });
  Input file(text.substr(1));
  const std::string content = file.read_text(Integer::max_bits / 2);
  return naming(file.name(), [&] { return Integer(device, content); });
}

}  // namespace

int run_calc(const CalcOptions& options) {
  const Operation& operation = operation_of(options);
  const Device device = open_chosen_device(options.device);
  Output output(options.output);
  Operands operands;
  for (const std::string& text : options.operands) operands.push_back(read_operand(device, text, operands.size() + 1));
  output.write(operation.apply(operands).to_hex());
  output.write("\n");
  output.commit();
  return done;
}

}  // namespace portakern::tools
