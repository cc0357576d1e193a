#pragma once

#include <optional>
#include <string_view>

#include <portakern/device.hpp>

namespace portakern::tools {

/// The ceiling that bounds a row, and what one call asks of it: in the ceiling's own unit, times seconds.
struct Limit {
  std::string_view ceiling;
  double demand = 0;
};

/// For a row of that size. A ceiling has none.
std::optional<Limit> limit_of(std::string_view row, double size, const Device& device);

}  // namespace portakern::tools
