#pragma once

#include <functional>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "tools/portakern/bench/suite.hpp"

namespace portakern::tools {

/// Gathers what the probe says of one device, as docs/command-line.md has it. A step that fails is noted with its
/// error, and the next opens the device anew, since a fault may have spoilt its context.
class Examination {
 public:
  Examination(const DeviceInfo& info, bool is_default, std::function<Device()> open);

  void test_program(const std::string& name);
  void measure(const Row& row);

  [[nodiscard]] const nlohmann::ordered_json& findings() const { return findings_; }
  /// Whether a program or a row has.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  /// Returns the error, if there is one.
  std::optional<std::string> attempt(const std::function<void(const Device&)>& step);

  std::function<Device()> open_;
  std::optional<Device> device_;
  Suite suite_{true};
  nlohmann::ordered_json findings_;
  bool has_failed_ = false;
};

}  // namespace portakern::tools
