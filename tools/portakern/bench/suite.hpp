#pragma once

#include <map>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "tools/portakern/bench/harness.hpp"

namespace portakern::tools {

/// The ceilings first.
std::vector<Row> all_rows();

/// One device's run of the bench. It measures each row once, since a ceiling may be wanted for many.
class Suite {
 public:
  explicit Suite(bool quick) : quick_(quick) {}

  void measure_ceiling_of(const Row& row, const Device& device);
  /// The row as docs/command-line.md has it. It has a share only if its ceiling has been measured.
  [[nodiscard]] nlohmann::ordered_json run(const Row& row, const Device& device);

 private:
  const Measurement& measure(const Row& row, const Device& device);

  bool quick_;
  std::map<std::string, Measurement, std::less<>> known_;
};

}  // namespace portakern::tools
