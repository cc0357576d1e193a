#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

namespace portakern::tools {

/// The file of --report, from the probe's `devices` and `notes`. All text that is not the probe's own is redacted.
nlohmann::ordered_json report_of(const nlohmann::ordered_json& listing, std::string_view program_version,
                                 const std::vector<std::string>& names);

}  // namespace portakern::tools
