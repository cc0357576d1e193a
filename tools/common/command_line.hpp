#pragma once

#include <algorithm>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "tools/common/exit_status.hpp"

namespace portakern::tools {

inline void add_device_option(CLI::App& command, std::string& spec) {
  command
      .add_option("--device", spec,
                  "gpu, cpu, opencl, cuda, opencl:N, cuda:N, a place in the probe's list from 0, or part of a name")
      ->type_name("SPEC");
}

/// CLI11 reads "[a,b]" as a list and "++" as a command's end, and gives an option that ends in "=" the next argument.
/// A NUL, which no argument can have, hides these from it.
inline void parse_arguments(CLI::App& app, int argc, char** argv) {
  std::vector<std::string> arguments;  // The last first, as CLI11 takes them.
  for (int i = argc - 1; i > 0; --i) {
    std::string& text = arguments.emplace_back(argv[i]);
    if (text.starts_with('[') || text == "++" || (text.starts_with("--") && text.ends_with('='))) text += '\0';
  }
  for (CLI::App* command : app.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) {
      option->transform([](const std::string& text) { return text.substr(0, text.find('\0')); });
    }
  }
  app.parse(arguments);
}

/// For a command that was given a bare name, where it takes its file through -i.
inline bool lacks_input_option(const CLI::App& command) {
  const CLI::Option* input = command.get_option_no_throw("--input");
  const std::vector<std::string> extras = command.remaining();
  return input != nullptr && input->empty() && !extras.empty() &&
         std::ranges::none_of(extras, [](const std::string& extra) { return extra.starts_with('-'); });
}

/// Returns an exit status if the program ends here: after --help, --version or bad usage.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  app.set_version_flag("--version", app.get_name() + " " PORTAKERN_VERSION);
  try {
    parse_arguments(app, argc, argv);
  } catch (const CLI::ExtrasError& error) {
    const std::vector<CLI::App*> commands = app.get_subcommands();
    const bool needs_hint = !commands.empty() && lacks_input_option(*commands.front());
    app.exit(needs_hint ? CLI::ExtrasError(
                              std::string(error.what()) + "; give the input as -i FILE, and the output as -o FILE",
                              error.get_exit_code())
                        : error);
    return bad_usage;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : bad_usage;
  }
  return std::nullopt;
}

}  // namespace portakern::tools
