#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "host/discovery.hpp"
#include "host/runtime.hpp"
#include "lib/recipes.hpp"
#include "tools/common/command_line.hpp"
#include "tools/probe/diagnosis.hpp"

namespace portakern::tools {
namespace {

using detail::DeviceEntry;
using Json = nlohmann::ordered_json;

struct Options {
  std::string device;
  bool json = false;
  bool self_test = false;
};

std::string_view name_of(DeviceType type) {
  return type == DeviceType::gpu ? "gpu" : type == DeviceType::cpu ? "cpu" : "other";
}

std::string size_text(std::size_t bytes) {
  const int shift = bytes >> 30 != 0 ? 30 : bytes >> 20 != 0 ? 20 : 10;
  return fmt::format("{:.4g} {}iB", std::ldexp(static_cast<double>(bytes), -shift), "KMG"[shift / 10 - 1]);
}

void print_device(const DeviceInfo& info, bool is_default) {
  fmt::print("{}  {}{}\n  {}, {}, {} compute units\n  memory {}, largest buffer {}, local memory {}\n", info.spec,
             info.name, is_default ? "  (default)" : "", name_of(info.type), info.driver, info.compute_units,
             size_text(info.memory), size_text(info.largest_buffer), size_text(info.local_memory));
}

Json json_for(const DeviceInfo& info, bool is_default) {
  return {{"spec", info.spec},
          {"name", info.name},
          {"type", name_of(info.type)},
          {"backend", info.backend},
          {"default", is_default},
          {"driver", info.driver},
          {"compute_units", info.compute_units},
          {"memory", info.memory},
          {"largest_buffer", info.largest_buffer},
          {"local_memory", info.local_memory}};
}

// Building a program checks its known answer. The result has "ok" or the error for each.
Json self_test(const DeviceEntry& entry, bool print) {
  const auto settings = detail::Settings::from_environment();
  std::optional<Device> device;
  Json results;
  for (const detail::Recipe& recipe : detail::all_recipes()) {
    std::string result = "ok";
    std::fflush(stdout);
    try {
      if (!device) device = detail::open_device(entry, settings);
      const detail::Program program(*device, recipe);
    } catch (const Error& error) {
      result = error.what();
    }
    if (print) fmt::print("  self-test {}: {}\n", recipe.name, result);
    results[recipe.name] = result;
  }
  return results;
}

std::vector<std::string> notes_on(const std::vector<DeviceEntry>& entries) {
  std::set<unsigned> listed_vendors;
  for (const DeviceEntry& entry : entries) {
    if (entry.info.type == DeviceType::gpu && entry.info.backend == "opencl")
      listed_vendors.insert(entry.traits.vendor);
  }
  return explain_missing_gpus(Machine::this_one(), listed_vendors);
}

int probe(const Options& options) {
  const std::vector<DeviceEntry> entries = detail::find_devices();
  const std::vector<std::string> notes = notes_on(entries);
  const auto defaults = detail::matching(entries, detail::environment("PORTAKERN_DEVICE"));

  Json devices = Json::array();
  bool failed = false;
  for (const DeviceEntry& entry : detail::matching(entries, options.device)) {
    const bool is_default = !defaults.empty() && defaults.front().info.spec == entry.info.spec;
    devices.push_back(json_for(entry.info, is_default));
    if (!options.json) print_device(entry.info, is_default);
    if (!options.self_test) continue;
    const Json& results = devices.back()["self_test"] = self_test(entry, !options.json);
    failed = failed || std::any_of(results.begin(), results.end(), [](const Json& result) { return result != "ok"; });
  }

  if (options.json) {
    fmt::print("{}\n",
               Json{{"devices", devices}, {"notes", notes}}.dump(2, ' ', false, Json::error_handler_t::replace));
  }
  std::fflush(stdout);
  for (const std::string& note : notes) fmt::print(stderr, "{}\n", note);
  if (devices.empty()) detail::refuse_spec(entries, options.device);
  return failed ? device_trouble : done;
}

int run(int argc, char** argv) {
  CLI::App app("Lists the devices that portakern can use, and explains a GPU that is missing.", "portakern-probe");
  app.footer("Example:\n  portakern-probe --self-test --device gpu");
  Options options;
  app.add_flag("--json", options.json, "Print one JSON object");
  app.add_flag("--self-test", options.self_test, "Check known answers of every algorithm on each device");
  add_device_option(app, options.device);
  if (const auto early_status = parse_command_line(app, argc, argv)) return *early_status;
  return probe(options);
}

}  // namespace
}  // namespace portakern::tools

int main(int argc, char** argv) {
  return portakern::tools::run_reporting_errors("portakern-probe", [&] { return portakern::tools::run(argc, argv); });
}
