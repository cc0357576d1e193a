#pragma once

#include <iostream>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {

inline void add_device_option(CLI::App& command, std::string& spec) {
  command.add_option("--device", spec, "gpu, cpu, opencl, cuda, opencl:N, cuda:N or part of a name")->type_name("SPEC");
}

/// Returns an exit status if the program ends here: after --help, --version or bad usage.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " PORTAKERN_VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : bad_usage;
  }
  return std::nullopt;
}

}  // namespace portakern::tools
