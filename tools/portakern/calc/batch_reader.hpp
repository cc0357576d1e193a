#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/lines.hpp"

namespace portakern::tools {

/// The items of a batch: one on each line that is not empty, as people type them or spreadsheets save them.
class BatchReader {
 public:
  explicit BatchReader(LineReader& lines) : lines_(lines) {}

  /// The next item's numbers, which hold until the next read. Nothing at the text's end.
  std::optional<std::vector<std::string_view>> read_item();

 private:
  std::optional<std::string_view> read_unwrapped_line();

  LineReader& lines_;
  std::string unwrapped_;
};

}  // namespace portakern::tools
