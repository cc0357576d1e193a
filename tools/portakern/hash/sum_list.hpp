#pragma once

// The lines of a list of checksums, as GNU's sha256sum writes and reads them.

#include <optional>
#include <string>
#include <string_view>

#include "tools/portakern/commands.hpp"

namespace portakern::tools {

struct ListedSum {
  std::string digest;  ///< Lower-case hex.
  std::string path;
  std::string tag{};  ///< The hash's name, if the line has one.
};

/// In the form that --tag, -b and -z ask for.
std::string sum_line(const ListedSum& sum, const HashOptions& options);
/// What a check prints about a file.
std::string result_line(const std::string& path, std::string_view result);

/// "DIGEST  PATH", "DIGEST *PATH" or "TAG (PATH) = DIGEST". Nothing for any other line.
std::optional<ListedSum> parse_sum_line(std::string_view line);

}  // namespace portakern::tools
