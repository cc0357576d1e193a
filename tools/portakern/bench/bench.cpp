#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "host/runtime.hpp"
#include "tools/common/exit_status.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/portakern/bench/harness.hpp"
#include "tools/portakern/bench/limits.hpp"
#include "tools/portakern/commands.hpp"

namespace portakern::tools {
namespace {

std::vector<Row> all_rows() {
  std::vector<Row> rows;
  for (const auto& family : {ceiling_rows(), hash_rows(), search_rows(), aes_rows(), integer_rows(), modular_rows()}) {
    rows.insert(rows.end(), family.begin(), family.end());
  }
  return rows;
}

std::vector<Row> chosen_rows(const std::vector<std::string>& prefixes) {
  std::vector<Row> rows;
  std::string names;
  for (const Row& row : all_rows()) {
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

// Measures each row once, since a ceiling may be wanted for many.
class Measurements {
 public:
  explicit Measurements(const Harness& harness) : harness_(harness) {}

  const Measurement& of(std::string_view name) {
    if (const auto known = known_.find(name); known != known_.end()) return known->second;
    const std::vector<Row> rows = all_rows();
    harness_.device().trim();
    try {
      return known_.emplace(name, std::ranges::find(rows, name, &Row::name)->measure(harness_)).first->second;
    } catch (const DeviceFailed& error) {
      throw DeviceFailed(fmt::format("{}: {}", name, error.what()));
    }
  }

 private:
  const Harness& harness_;
  std::map<std::string_view, Measurement> known_;
};

std::string line_for(const Row& row, const Measurement& result, const std::optional<Limit>& limit, double share) {
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(result.value))), 0, 6);  // Four figures.
  const std::string figures =
      fmt::format("{:<26}{:>10.{}f} {:<7}{:>11} ", row.name, result.value, decimals, row.unit, result.size);
  if (!limit) return fmt::format("{}{}\n", figures, row.size_unit);
  return fmt::format("{}{:<9}{:>3.0f}% of {}\n", figures, row.size_unit, 100 * share, limit->ceiling);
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
  Measurements measurements(harness);
  auto results = nlohmann::ordered_json::array();
  for (const Row& row : rows) {
    output.flush();
    progress.show(static_cast<double>(results.size()), static_cast<double>(rows.size()));
    const Measurement result = measurements.of(row.name);
    const auto limit = limit_of(row.name, static_cast<double>(result.size), harness.device());
    const double share = limit ? limit->demand / result.seconds / measurements.of(limit->ceiling).value : 0;
    progress.clear();
    results.push_back({{"name", row.name},
                       {"value", result.value},
                       {"unit", row.unit},
                       {"size", result.size},
                       {"size_unit", row.size_unit},
                       {"seconds", result.seconds}});
    if (limit) results.back().update({{"ceiling", limit->ceiling}, {"share", share}});
    if (!options.json) output.write(line_for(row, result, limit, share));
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
