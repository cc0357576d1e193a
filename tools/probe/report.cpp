#include "tools/probe/report.hpp"

#include <algorithm>
#include <array>

#include "tools/probe/redaction.hpp"

namespace portakern::tools {
namespace {

using Json = nlohmann::ordered_json;

// These stay whole for a host that is called "gpu" or "cuda".
constexpr std::array<std::string_view, 5> keys_with_own_words{"spec", "type", "backend", "variant", "abilities"};

// A text, or each text of a list or an object.
void redact(Json& value, const std::vector<std::string>& names) {
  for (Json& item : value) {
    if (item.is_string() && item != "ok") item = redacted(item, names);
  }
}

void redact_device(Json& device, const std::vector<std::string>& names) {
  for (const auto& [key, value] : device.items()) {
    if (key == "bench") {
      for (Json& row : value) {
        if (row.contains("error")) redact(row["error"], names);
      }
    } else if (std::ranges::count(keys_with_own_words, key) == 0) {
      redact(value, names);
    }
  }
}

}  // namespace

Json report_of(const Json& listing, std::string_view program_version, const std::vector<std::string>& names) {
  Json report{{"format", "portakern-report"}, {"version", 1}, {"portakern", program_version}};
  report.update(listing);
  for (Json& device : report["devices"]) redact_device(device, names);
  redact(report["notes"], names);
  return report;
}

}  // namespace portakern::tools
