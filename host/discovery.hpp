#pragma once

#include <string_view>
#include <vector>

#include "host/backend.hpp"

namespace portakern::detail {

/// The devices of one back end, in the order that numbers their specs.
std::vector<DeviceEntry> find_opencl_devices();
std::vector<DeviceEntry> find_cuda_devices();

/// The devices of both, best first.
std::vector<DeviceEntry> find_devices();
void sort_best_first(std::vector<DeviceEntry>& devices);

/// Those of `devices` that `spec` names. An empty spec names all, and one digit the one at that place, from 0.
std::vector<DeviceEntry> matching(const std::vector<DeviceEntry>& devices, std::string_view spec);

/// The first of `devices` that matches `spec`.
DeviceEntry choose_device(const std::vector<DeviceEntry>& devices, std::string_view spec);

/// What Device::open_several opens.
std::vector<DeviceEntry> choose_devices(const std::vector<DeviceEntry>& devices, std::string_view specs);

/// What the processes of one machine share out: those of a list or "all", or else every match of the best one's type.
std::vector<DeviceEntry> devices_to_share(const std::vector<DeviceEntry>& devices, std::string_view spec);

/// `spec`, or PORTAKERN_DEVICE if that is empty.
std::string spec_or_setting(std::string_view spec);

/// Throws the NoDevice for a spec that matches none of `devices`.
[[noreturn]] void refuse_spec(const std::vector<DeviceEntry>& devices, std::string_view spec);

}  // namespace portakern::detail
