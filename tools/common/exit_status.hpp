#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace portakern::tools {

enum ExitStatus : int { done = 0, negative_answer = 1, bad_usage = 2, device_trouble = 3 };

/// A file could not be read or written.
class FileError : public std::runtime_error {
 public:
  /// The cause is taken from errno.
  FileError(std::string_view action, std::string_view name);
};

/// Runs a program's body, and turns what it throws into a message and an exit status.
int run_reporting_errors(std::string_view program, const std::function<int()>& body) noexcept;

}  // namespace portakern::tools
