#include "host/discovery.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <tuple>

#include <fmt/format.h>

#include "host/settings.hpp"
#include "host/text.hpp"

namespace portakern::detail {
namespace {

auto rank(const DeviceEntry& entry) {
  const bool gpu = entry.info.type == DeviceType::gpu;
  return std::tuple(entry.traits.last_resort, !gpu, gpu && !entry.traits.discrete, entry.info.type != DeviceType::cpu,
                    entry.traits.language != Language::opencl, entry.traits.is_generic_driver,
                    gpu ? -entry.traits.operations_per_second : 0);
}

bool matches(const DeviceInfo& info, std::string_view spec) {
  const std::string wanted = lower_case(spec);
  if (wanted == "gpu") return info.type == DeviceType::gpu;
  if (wanted == "cpu") return info.type == DeviceType::cpu;
  if (wanted == "opencl" || wanted == "cuda") return info.backend == wanted;
  return info.spec == wanted || lower_case(info.name).find(wanted) != std::string::npos;
}

bool is_same_card(const DeviceEntry& a, const DeviceEntry& b) {
  // Both of NVIDIA's drivers list all of its cards, so a second back end would only bring the same ones again.
  if (a.info.backend != b.info.backend) return a.info.vendor == b.info.vendor;
  // One driver may list the parts of a divided card under one address.
  return a.info.driver != b.info.driver && !a.traits.pci_address.empty() &&
         a.traits.pci_address == b.traits.pci_address;
}

template <class Wanted>
std::vector<DeviceEntry> each_card_once(const std::vector<DeviceEntry>& devices, const Wanted& wanted) {
  std::vector<DeviceEntry> chosen;
  for (const DeviceEntry& entry : devices) {
    const bool is_new = std::ranges::none_of(chosen, [&](const auto& other) { return is_same_card(other, entry); });
    if (wanted(entry) && (chosen.empty() || !entry.traits.last_resort) && is_new) chosen.push_back(entry);
  }
  return chosen;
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

std::vector<DeviceEntry> matching(const std::vector<DeviceEntry>& devices, std::string_view spec) {
  const bool is_place = spec.size() == 1 && spec[0] >= '0' && spec[0] <= '9';
  std::vector<DeviceEntry> found;
  for (std::size_t place = 0; place < devices.size(); ++place) {
    if (is_place ? spec == std::to_string(place) : matches(devices[place].info, spec)) found.push_back(devices[place]);
  }
  return found;
}

DeviceEntry choose_device(const std::vector<DeviceEntry>& devices, std::string_view spec) {
  const auto found = matching(devices, spec);
  if (found.empty()) refuse_spec(devices, spec);
  return found.front();
}

std::vector<DeviceEntry> choose_devices(const std::vector<DeviceEntry>& devices, std::string_view specs) {
  if (lower_case(specs) == "all" && !devices.empty()) return each_card_once(devices, [](const auto&) { return true; });
  std::vector<DeviceEntry> chosen;
  for (std::size_t start = 0; start <= specs.size();) {
    const std::string_view item = specs.substr(start, specs.find(',', start) - start);
    start += item.size() + 1;
    const std::string_view spec = trimmed(item);
    if (spec.empty() && !specs.empty())
      throw BadArgument(fmt::format("the list of devices '{}' has an empty item", specs));
    DeviceEntry entry = choose_device(devices, spec);
    const auto is_same = [&](const DeviceEntry& other) { return other.info.spec == entry.info.spec; };
    if (std::ranges::none_of(chosen, is_same)) chosen.push_back(std::move(entry));
  }
  return chosen;
}

std::vector<DeviceEntry> devices_to_share(const std::vector<DeviceEntry>& devices, std::string_view spec) {
  if (lower_case(spec) == "all" || spec.find(',') != std::string_view::npos) return choose_devices(devices, spec);
  const DeviceEntry best = choose_device(devices, spec);
  return each_card_once(matching(devices, spec), [&](const DeviceEntry& entry) {
    return entry.info.type == best.info.type && entry.traits.discrete == best.traits.discrete;
  });
}

std::string spec_or_setting(std::string_view spec) {
  return spec.empty() ? environment("PORTAKERN_DEVICE") : std::string(spec);
}

void refuse_spec(const std::vector<DeviceEntry>& devices, std::string_view spec) {
  if (devices.empty()) {
    throw NoDevice(
        "no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: "
        "pocl-opencl-icd)");
  }
  std::string message = fmt::format("no device matches '{}'. The devices are:", spec);
  for (std::size_t place = 0; place < devices.size(); ++place) {
    message += fmt::format("\n  {}  {}  {}", place, devices[place].info.spec, devices[place].info.name);
  }
#ifndef PORTAKERN_CUDA
  if (lower_case(spec).starts_with("cuda"))
    message += "\nThis build has no CUDA: configure it with -DPORTAKERN_CUDA=ON";
#endif
  throw NoDevice(message);
}

}  // namespace portakern::detail
