#include "host/opencl/vendors.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace portakern::detail {
namespace {

struct Query {
  const char* extension;
  cl_device_info name;
};

// Older headers lack these names.
constexpr Query topology_amd{"cl_amd_device_attribute_query", 0x4037};
constexpr Query board_name_amd{"cl_amd_device_attribute_query", 0x4038};
constexpr Query pci_bus_info_khr{"cl_khr_pci_bus_info", 0x410f};
constexpr Query feature_capabilities_intel{"cl_intel_device_attribute_query", 0x4256};

struct PciBusInfo {
  cl_uint domain, bus, device, function;
};

struct AmdTopology {
  cl_uint type;
  std::array<cl_uchar, 17> unused;
  cl_uchar bus, device, function;
};

template <class Value>
std::optional<Value> ask(const cl::Device& device, const Query& query) {
  if (!has_extension(device, query.extension)) return std::nullopt;
  Value value{};
  if (clGetDeviceInfo(device(), query.name, sizeof value, &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
}

}  // namespace

bool has_extension(const cl::Device& device, const std::string& name) {
  return (' ' + device.getInfo<CL_DEVICE_EXTENSIONS>() + ' ').find(' ' + name + ' ') != std::string::npos;
}

std::string amd_board_name(const cl::Device& device) {
  const auto name = ask<std::array<char, 256>>(device, board_name_amd);
  return name ? std::string(name->begin(), std::ranges::find(*name, '\0')) : "";
}

bool is_amd_apu(std::string_view processor) {
  constexpr std::array apus{"gfx801",  "gfx810",  "gfx902",  "gfx909",  "gfx90c", "gfx1013",
                            "gfx1033", "gfx1035", "gfx1036", "gfx1103", "gfx115"};
  return std::ranges::any_of(apus, [&](const char* apu) { return processor.starts_with(apu); });
}

std::optional<IntelFeatures> intel_features(const cl::Device& device) {
  constexpr cl_bitfield dp4a = 1;
  const auto features = ask<cl_bitfield>(device, feature_capabilities_intel);
  if (!features) return std::nullopt;
  return IntelFeatures{.dp4a = (*features & dp4a) != 0};
}

std::string pci_address(const cl::Device& device) {
  auto place = ask<PciBusInfo>(device, pci_bus_info_khr);
  constexpr cl_uint pcie = 1;
  if (const auto amd = ask<AmdTopology>(device, topology_amd); !place && amd && amd->type == pcie) {
    place = {0, amd->bus, amd->device, amd->function};  // It tells no domain, and few machines have a second.
  }
  if (!place) return "";
  return fmt::format("{:04x}:{:02x}:{:02x}.{}", place->domain, place->bus, place->device, place->function);
}

}  // namespace portakern::detail
