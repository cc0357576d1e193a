#pragma once

#include <optional>
#include <string>

#include "host/abilities.hpp"
#include "host/opencl/api.hpp"

namespace portakern::detail {

// What only a maker's extension tells of a device.

bool has_extension(const cl::Device& device, const std::string& name);

/// Empty unless the driver is AMD's own, whose CL_DEVICE_NAME is that of the processor, such as gfx1100.
std::string amd_board_name(const cl::Device& device);
/// AMD's driver may say of these that they have memory of their own.
bool is_amd_apu(std::string_view processor);

std::optional<IntelFeatures> intel_features(const cl::Device& device);

/// As domain:bus:device.function, or empty.
std::string pci_address(const cl::Device& device);

}  // namespace portakern::detail
