#include "host/discovery.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <string>
#include <tuple>

#include <fmt/core.h>

namespace portakern::detail {
namespace {

std::string lower_case(std::string_view text) {
  std::string lower;
  for (const char c : text) lower += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

auto rank(const DeviceEntry& entry) {
  const bool gpu = entry.info.type == DeviceType::gpu;
  return std::tuple(entry.traits.last_resort, !gpu, gpu && !entry.traits.discrete, entry.info.type != DeviceType::cpu,
                    entry.traits.language != Language::opencl);
}

}  // namespace

void sort_best_first(std::vector<DeviceEntry>& devices) {
  std::stable_sort(devices.begin(), devices.end(), [](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

std::vector<DeviceEntry> find_devices() {
  auto devices = find_opencl_devices();
#ifdef PORTAKERN_CUDA
  std::ranges::move(find_cuda_devices(), std::back_inserter(devices));
#endif
  sort_best_first(devices);
  return devices;
}

bool matches(const DeviceInfo& info, std::string_view spec) {
  const std::string wanted = lower_case(spec);
  if (wanted == "gpu") return info.type == DeviceType::gpu;
  if (wanted == "cpu") return info.type == DeviceType::cpu;
  if (wanted == "opencl" || wanted == "cuda") return info.backend == wanted;
  return info.spec == wanted || lower_case(info.name).find(wanted) != std::string::npos;
}

DeviceEntry choose_device(const std::vector<DeviceEntry>& devices, std::string_view spec) {
  const auto found = std::ranges::find_if(devices, [&](const DeviceEntry& entry) { return matches(entry.info, spec); });
  if (found == devices.end()) refuse_spec(devices, spec);
  return *found;
}

void refuse_spec(const std::vector<DeviceEntry>& devices, std::string_view spec) {
  if (devices.empty()) {
    throw NoDevice(
        "no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: "
        "pocl-opencl-icd)");
  }
  std::string message = fmt::format("no device matches '{}'. The devices are:", spec);
  for (const DeviceEntry& entry : devices) message += fmt::format("\n  {}  {}", entry.info.spec, entry.info.name);
#ifndef PORTAKERN_CUDA
  if (lower_case(spec).starts_with("cuda"))
    message += "\nThis build has no CUDA: configure it with -DPORTAKERN_CUDA=ON";
#endif
  throw NoDevice(message);
}

}  // namespace portakern::detail
