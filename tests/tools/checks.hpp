#pragma once

#include <string>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace portakern::test {

/// What a command that must succeed prints.
inline std::string output_of(const Folder& folder, const std::string& command) {
  const auto result = folder.run(command);
  CAPTURE(command, result.err);
  CHECK(result.status == 0);
  return result.out;
}

inline void check_fails(const Folder& folder, const std::string& command, int status, const std::string& message) {
  const auto result = folder.run(command);
  CAPTURE(command);
  CHECK(result.status == status);
  CHECK(result.out.empty());
  CHECK_CONTAINS(result.err, message);
}

/// What must succeed, but say something.
inline std::string output_with_warning(const Folder& folder, const std::string& command, const std::string& warning) {
  const auto result = folder.run(command);
  CAPTURE(command);
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.err, warning);
  return result.out;
}

/// Put before a command, this takes "threads" or "unnamed_files" from it.
inline std::string without(const std::string& ability) {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return "LD_PRELOAD='" + (programs / ("without_" + ability + ".so")).string() + "' ";
}

}  // namespace portakern::test
