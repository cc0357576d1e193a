#include <cmath>
#include <cstdlib>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lib/diagnostics.hpp"
#include "tools/common/command_line.hpp"
#include "tools/common/output.hpp"
#include "tools/common/terminal.hpp"
#include "tools/probe/builders.hpp"
#include "tools/probe/diagnosis.hpp"
#include "tools/probe/examination.hpp"
#include "tools/probe/redaction.hpp"
#include "tools/probe/report.hpp"

namespace portakern::tools {
namespace {

using Json = nlohmann::ordered_json;

struct Options {
  std::string device;
  bool json = false;
  bool self_test = false;
  std::optional<std::string> report;

  [[nodiscard]] bool prints_text() const { return !json && !report; }
};

std::string size_text(std::size_t bytes) {
  const int shift = bytes >> 30 != 0 ? 30 : bytes >> 20 != 0 ? 20 : 10;
  return fmt::format("{:.4g} {}iB", std::ldexp(static_cast<double>(bytes), -shift), "KMG"[shift / 10 - 1]);
}

std::string lines_for(const DeviceInfo& info, const Json& findings) {
  const std::string lines = fmt::format(
      "{}  {}{}\n  {}, {}, {} compute units\n  memory {}, largest buffer {}, local memory {}\n", info.spec, info.name,
      findings["default"] == true ? "  (default)" : "", findings["type"].get<std::string>(), info.driver,
      info.compute_units, size_text(info.memory), size_text(info.largest_buffer), size_text(info.local_memory));
  if (findings.contains("error"))
    return fmt::format("{}  does not open: {}\n", lines, findings["error"].get<std::string>());
  const std::vector<std::string> abilities = findings["abilities"];
  return fmt::format("{}  {} kernels, abilities: {}{}\n", lines, findings["variant"].get<std::string>(),
                     fmt::join(abilities, " "), abilities.empty() ? "none" : "");
}

std::string lines_for(const std::string& program, const Json& findings) {
  const std::string line =
      fmt::format("  self-test {}: {}\n", program, findings["self_test"][program].get<std::string>());
  const std::string cause = findings["fell_back"].value(program, "");
  return cause.empty() ? line : fmt::format("{}    fell back to the portable text: {}\n", line, cause);
}

Examination examine(const DeviceInfo& info, bool is_default, const Options& options, Output& output) {
  const auto programs = options.self_test || options.report ? diagnostics::program_names() : std::vector<std::string>();
  const auto rows = options.report ? all_rows() : std::vector<Row>();
  ProgressLine progress(info.name, "");
  const auto print = [&](const std::string& lines) {
    if (!options.prints_text()) return;
    progress.clear();
    output.write(lines);
    output.flush();
  };
  double steps_done = 0;
  const auto begin_step = [&](std::string_view name) {
    progress.set_note(std::string(name));
    progress.show(steps_done++, static_cast<double>(programs.size() + rows.size()));
  };

  Examination examination(info, is_default, [spec = info.spec] { return open_chosen_device(spec); });
  print(lines_for(info, examination.findings()));
  for (const std::string& program : programs) {
    begin_step(program);
    examination.test_program(program);
    print(lines_for(program, examination.findings()));
  }
  for (const Row& row : rows) {
    begin_step(row.name);
    examination.measure(row);
  }
  return examination;
}

std::vector<std::string> notes_on_missing_gpus() {
  std::set<unsigned> listed_vendors;
  for (const DeviceInfo& info : matching_devices("opencl")) {
    if (info.type == DeviceType::gpu) listed_vendors.insert(info.vendor);
  }
  return explain_missing_gpus(Machine::this_one(), listed_vendors);
}

std::string default_spec() {
  const char* const setting = std::getenv("PORTAKERN_DEVICE");
  const auto matches = matching_devices(setting != nullptr ? setting : "");
  return matches.empty() ? "" : matches.front().spec;
}

void build_ahead(const std::string& spec) {
  ProgressLine progress("the host", "");
  progress.set_note("compiling kernels");
  for (Builders builders(spec); !builders.are_done(); std::this_thread::sleep_for(std::chrono::milliseconds(20)))
    progress.show(0, 0);
}

int probe(const Options& options) {
  Output output(options.report.value_or("-"));
  if (options.self_test || options.report) {
    diagnostics::check_settings();
    build_ahead(options.device);
  }
  const std::vector<std::string> notes = notes_on_missing_gpus();
  const std::vector<DeviceInfo> devices = matching_devices(options.device);
  const std::string default_device = default_spec();

  Json listing{{"devices", Json::array()}, {"notes", notes}};
  bool failed = false;
  for (const DeviceInfo& info : devices) {
    const Examination examination = examine(info, info.spec == default_device, options, output);
    listing["devices"].push_back(examination.findings());
    failed = failed || examination.has_failed();
  }

  if (options.report) listing = report_of(listing, PORTAKERN_VERSION, private_names());
  if (!options.prints_text()) output.write(listing.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  output.commit();
  for (const std::string& note : notes) fmt::print(stderr, "{}\n", note);
  if (devices.empty()) static_cast<void>(Device::open(options.device));  // Its NoDevice says what there is.
  if (failed && options.report) complain("a program or a row has failed; the report has its error");
  return failed || devices.empty() ? device_trouble : done;
}

int run(int argc, char** argv) {
  CLI::App app("Lists the devices that portakern can use, and explains a GPU that is missing.", "portakern-probe");
  app.footer("Example:\n  portakern-probe --self-test --device gpu");
  Options options;
  app.add_flag("--json", options.json, "Print one JSON object");
  app.add_flag("--self-test", options.self_test, "Check known answers of every algorithm on each device");
  app.add_option("--report", options.report,
                 "Write the self-test and the quick bench to a JSON file that is fit to share")
      ->type_name("FILE");
  add_device_option(app, options.device);
  if (const auto early_status = parse_command_line(app, argc, argv)) return *early_status;
  return probe(options);
}

}  // namespace
}  // namespace portakern::tools

int main(int argc, char** argv) {
  return portakern::tools::run_reporting_errors("portakern-probe", [&] { return portakern::tools::run(argc, argv); });
}
