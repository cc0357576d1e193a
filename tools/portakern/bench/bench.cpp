#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "host/runtime.hpp"
#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/portakern/bench/harness.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

std::vector<Row> chosen_rows(const std::vector<std::string>& prefixes) {
  std::vector<Row> rows;
  std::string names;
  for (const auto& family : {ceiling_rows(), hash_rows(), search_rows(), aes_rows(), integer_rows(), modular_rows()}) {
    for (const Row& row : family) {
      names += fmt::format(" {}", row.name);
      const auto starts_row = [&](const std::string& prefix) { return row.name.starts_with(prefix); };
      if (prefixes.empty() || std::ranges::any_of(prefixes, starts_row)) rows.push_back(row);
    }
  }
  for (const std::string& prefix : prefixes) {
    if (std::ranges::none_of(rows, [&](const Row& row) { return row.name.starts_with(prefix); })) {
      throw BadArgument(fmt::format("no row starts with '{}'. The rows are:{}", prefix, names));
    }
  }
  return rows;
}

Measurement measure(const Row& row, const Harness& harness) {
  harness.device().trim();
  try {
    return row.measure(harness);
  } catch (const DeviceFailed& error) {
    throw DeviceFailed(fmt::format("{}: {}", row.name, error.what()));
  }
}

std::string line_for(const Row& row, const Measurement& result) {
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(result.value))), 0, 6);  // Four figures.
  return fmt::format("{:<26}{:>10.{}f} {:<8}{:>12} {}\n", row.name, result.value, decimals, row.unit, result.size,
                     row.size_unit);
}

}  // namespace

int run_bench(const BenchOptions& options) {
  const std::vector<Row> rows = chosen_rows(options.prefixes);
  const Harness harness(open_chosen_device(options.device), options.quick);
  const DeviceInfo& info = harness.device().info();
  const std::string_view variant = harness.device().runtime().traits().variant.name;
  Output output("-");
  if (!options.json) output.write(fmt::format("{} ({}, {}, {} kernels)\n", info.name, info.spec, info.driver, variant));

  ProgressLine progress(harness.device(), "");
  auto results = nlohmann::ordered_json::array();
  for (const Row& row : rows) {
    output.flush();
    progress.show(static_cast<double>(results.size()), static_cast<double>(rows.size()));
    const Measurement result = measure(row, harness);
    progress.clear();
    results.push_back({{"name", row.name},
                       {"value", result.value},
                       {"unit", row.unit},
                       {"size", result.size},
                       {"size_unit", row.size_unit},
                       {"seconds", result.seconds}});
    if (!options.json) output.write(line_for(row, result));
  }
  if (options.json) {
    const nlohmann::ordered_json report{{"device", info.name},
                                        {"backend", info.backend},
                                        {"driver", info.driver},
                                        {"variant", variant},
                                        {"rows", results}};
    output.write(report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  }
  return done;
}

}  // namespace portakern::tools
