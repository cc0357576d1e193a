#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "lib/diagnostics.hpp"
#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/portakern/bench/suite.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

std::vector<Row> chosen_rows(const std::vector<Row>& all, const std::vector<std::string>& prefixes) {
  std::vector<Row> rows;
  std::string names;
  for (const Row& row : all) {
    names += fmt::format(" {}", row.name);
    const auto starts_row = [&](const std::string& prefix) { return row.name.starts_with(prefix); };
    if (prefixes.empty() || std::ranges::any_of(prefixes, starts_row)) rows.push_back(row);
  }
  for (const std::string& prefix : prefixes) {
    if (std::ranges::none_of(rows, [&](const Row& row) { return row.name.starts_with(prefix); })) {
      throw BadArgument(fmt::format("no row starts with '{}'. The rows are:{}", prefix, names));
    }
  }
  return rows;
}

std::string line_for(const Row& row, const nlohmann::ordered_json& result) {
  const double value = result["value"];
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(value))), 0, 6);  // Four figures.
  const std::string figures =
      fmt::format("{:<26}{:>10.{}f} {:<7}{:>11} ", row.name, value, decimals, row.unit, result["size"].dump());
  if (!result.contains("share")) return fmt::format("{}{}\n", figures, row.size_unit);
  return fmt::format("{}{:<9}{:>3.0f}% of {}\n", figures, row.size_unit, 100 * result["share"].get<double>(),
                     result["ceiling"].get<std::string>());
}

}  // namespace

int run_bench(const BenchOptions& options) {
  const std::vector<Row> listed = !options.sweep              ? all_rows()
                                  : options.sweep == "powmod" ? powmod_sweep_rows()
                                  : options.sweep == "gcm"    ? gcm_sweep_rows()
                                                              : std::vector<Row>();
  const auto swept = listed.empty() ? std::optional(HashFunction::parse(options.sweep.value_or(""))) : std::nullopt;
  std::vector<Row> rows;
  if (!swept) rows = chosen_rows(listed, options.prefixes);
  const Device device = open_chosen_device(options.device);
  if (swept) rows = chosen_rows(sweep_rows(Harness(device, options.quick), *swept), options.prefixes);
  const DeviceInfo& info = device.info();
  const std::string_view variant = diagnostics::variant_name(device);
  Output output("-");
  if (!options.json) output.write(fmt::format("{} ({}, {}, {} kernels)\n", info.name, info.spec, info.driver, variant));

  ProgressLine progress(device, "");
  Suite suite(options.quick);
  auto results = nlohmann::ordered_json::array();
  for (const Row& row : rows) {
    output.flush();
    progress.show(static_cast<double>(results.size()), static_cast<double>(rows.size()));
    suite.measure_ceiling_of(row, device);
    results.push_back(suite.run(row, device));
    progress.clear();
    if (!options.json) output.write(line_for(row, results.back()));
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
