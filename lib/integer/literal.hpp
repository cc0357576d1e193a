#pragma once

// The one reader of numbers as people write them.

#include <cstdint>
#include <string>
#include <string_view>

namespace portakern::detail {

struct Literal {
  bool negative = false;
  bool hex = false;
  std::string digits;       ///< With no leading zero, so none for 0.
  std::uint64_t zeros = 0;  ///< That follow decimal digits by an exponent. There may be far more than any memory holds.
};

/// Takes what Integer's constructor takes, in linear time.
Literal scan_literal(std::string_view text);

}  // namespace portakern::detail
