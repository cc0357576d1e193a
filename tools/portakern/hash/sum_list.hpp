#pragma once

// The lines of a list of checksums, as GNU's sha256sum writes and reads them.

#include <optional>
#include <string>
#include <string_view>

#include <portakern/hash_function.hpp>

namespace portakern::tools {

struct ListedSum {
  std::string digest;  ///< Lower-case hex.
  std::string path;
};

std::string sum_line(const ListedSum& sum);
/// What a check prints about a file.
std::string result_line(const std::string& path, std::string_view result);

/// "DIGEST  PATH", "DIGEST *PATH" or "NAME (PATH) = DIGEST". Nothing for any other line.
std::optional<ListedSum> parse_sum_line(std::string_view line, const HashFunction& function);

}  // namespace portakern::tools
