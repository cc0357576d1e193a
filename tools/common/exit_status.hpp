#pragma once

#include <cerrno>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace portakern::tools {

enum ExitStatus : int { done = 0, negative_answer = 1, bad_usage = 2, device_trouble = 3 };

/// A file could not be read or written.
class FileError : public std::runtime_error {
 public:
  /// By default the cause is taken from errno.
  FileError(std::string_view action, std::string_view name, std::error_code cause = {errno, std::generic_category()});

  [[nodiscard]] bool is_missing_file() const { return cause_ == std::errc::no_such_file_or_directory; }
  [[nodiscard]] bool is_folder() const { return cause_ == std::errc::is_a_directory; }

 private:
  std::error_code cause_;
};

/// Prints a message on standard error, after all that has gone to standard output.
void complain(std::string_view message);

/// Runs a program's body, and turns what it throws into a message and an exit status.
int run_reporting_errors(std::string_view program, const std::function<int()>& body) noexcept;

}  // namespace portakern::tools
