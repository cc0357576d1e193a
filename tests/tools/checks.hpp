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

}  // namespace portakern::test
