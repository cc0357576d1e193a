#include "tools/probe/examination.hpp"

#include "lib/diagnostics.hpp"

namespace portakern::tools {
namespace {

using Json = nlohmann::ordered_json;

std::string_view name_of(DeviceType type) {
  return type == DeviceType::gpu ? "gpu" : type == DeviceType::cpu ? "cpu" : "other";
}

}  // namespace

Examination::Examination(const DeviceInfo& info, bool is_default, std::function<Device()> open)
    : open_(std::move(open)),
      findings_{{"spec", info.spec},
                {"name", info.name},
                {"type", name_of(info.type)},
                {"backend", info.backend},
                {"default", is_default},
                {"driver", info.driver},
                {"compute_units", info.compute_units},
                {"memory", info.memory},
                {"largest_buffer", info.largest_buffer},
                {"local_memory", info.local_memory},
                {"vendor", info.vendor}} {
  const auto error = attempt([&](const Device& device) {
    findings_["variant"] = diagnostics::variant_name(device);
    findings_["abilities"] = diagnostics::ability_names(device);
  });
  if (error) findings_["error"] = *error;
}

void Examination::test_program(const std::string& name) {
  std::string cause;
  const auto error = attempt([&](const Device& device) { cause = diagnostics::test_program(device, name); });
  findings_["self_test"][name] = error.value_or("ok");
  findings_.emplace("fell_back", Json::object());
  if (!cause.empty()) findings_["fell_back"][name] = cause;
  has_failed_ = has_failed_ || error;
}

void Examination::measure(const Row& row) {
  Json result{{"name", row.name}};
  const auto error = attempt([&](const Device& device) { result = suite_.run(row, device); });
  if (error) result["error"] = *error;
  findings_["bench"].push_back(result);
  has_failed_ = has_failed_ || error;
}

std::optional<std::string> Examination::attempt(const std::function<void(const Device&)>& step) {
  try {
    step(device_ ? *device_ : device_.emplace(open_()));
    return std::nullopt;
  } catch (const std::exception& error) {
    device_.reset();
    return error.what();
  }
}

}  // namespace portakern::tools
