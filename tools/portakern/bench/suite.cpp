#include "tools/portakern/bench/suite.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "tools/portakern/bench/limits.hpp"

namespace portakern::tools {

std::vector<Row> all_rows() {
  std::vector<Row> rows;
  for (const auto& family :
       {ceiling_rows(), hash_rows(), search_rows(), aes_rows(), short_gcm_rows(), integer_rows(), modular_rows()}) {
    rows.insert(rows.end(), family.begin(), family.end());
  }
  return rows;
}

void Suite::measure_ceiling_of(const Row& row, const Device& device) {
  const auto limit = limit_of(row.name, static_cast<double>(measure(row, device).size), device);
  const std::vector<Row> ceilings = ceiling_rows();
  if (limit) measure(*std::ranges::find(ceilings, limit->ceiling, &Row::name), device);
}

nlohmann::ordered_json Suite::run(const Row& row, const Device& device) {
  const Measurement& found = measure(row, device);
  nlohmann::ordered_json result{{"name", row.name},   {"value", found.value},       {"unit", row.unit},
                                {"size", found.size}, {"size_unit", row.size_unit}, {"seconds", found.seconds}};
  const auto limit = limit_of(row.name, static_cast<double>(found.size), device);
  if (limit && known_.contains(limit->ceiling)) {
    result["ceiling"] = limit->ceiling;
    result["share"] = limit->demand / found.seconds / known_.find(limit->ceiling)->second.value;
  }
  return result;
}

const Measurement& Suite::measure(const Row& row, const Device& device) {
  if (const auto known = known_.find(row.name); known != known_.end()) return known->second;
  device.trim();
  try {
    return known_.emplace(row.name, row.measure(Harness(device, quick_))).first->second;
  } catch (const DeviceFailed& error) {
    throw DeviceFailed(fmt::format("{}: {}", row.name, error.what()));
  }
}

}  // namespace portakern::tools
