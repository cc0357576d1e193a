#pragma once

#include <string>

#include <portakern/search.hpp>

#include "tools/portakern/commands.hpp"

namespace portakern::tools {

struct SearchJob {
  Puzzle puzzle;
  NonceRange range;
  bool all = false;
};

/// Throws BadArgument for options that make no search.
SearchJob job_of(const SearchOptions& options);

/// Runs a job with its output, progress line and checkpoint, and returns the exit status. `place` names the devices.
int run_job(const SearchOptions& options, const SearchJob& job, const std::string& place, const SearchDevices& devices);

/// For a device that fails while others go on.
void report_failure(const std::string& device_name, const Error& error);

}  // namespace portakern::tools
