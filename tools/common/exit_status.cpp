#include "tools/common/exit_status.hpp"

#include <cstdio>
#include <iostream>
#include <new>

#include <fmt/format.h>

#include <portakern/error.hpp>

#include "tools/common/descriptor.hpp"
#include "tools/common/interruption.hpp"

namespace portakern::tools {
namespace {

template <class... Kinds>
bool is_one_of(const std::exception& error) {
  return ((dynamic_cast<const Kinds*>(&error) != nullptr) || ...);
}

int status_for(const std::exception& error) {
  if (is_one_of<BadArgument, LimitExceeded>(error)) return bad_usage;
  return is_one_of<NoDevice, OutOfMemory, DeviceFailed>(error) ? device_trouble : negative_answer;
}

}  // namespace

FileError::FileError(std::string_view action, std::string_view name, std::error_code cause)
    : std::runtime_error(fmt::format("cannot {} {}: {}", action, name, cause.message())), cause_(cause) {}

void complain(std::string_view message) {
  std::fflush(stdout);
  std::cerr << fmt::format("portakern: {}\n", message);
}

int run_reporting_errors(std::string_view program, const std::function<int()>& body) noexcept {
  keep_signals_ignored();
  reserve_standard_descriptors();
  try {
    const int status = body();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw FileError("write", "standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << program << ": " << (is_one_of<std::bad_alloc>(error) ? "out of host memory" : error.what()) << '\n';
    return status_for(error);
  }
}

}  // namespace portakern::tools
