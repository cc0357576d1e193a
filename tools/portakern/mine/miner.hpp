#pragma once

#include <cstdint>
#include <vector>

#include <portakern/device.hpp>

#include "tools/portakern/mine/source.hpp"

namespace portakern::tools {

/// Searches the source's work until that many shares have been accepted.
void mine(Source& source, const std::vector<Device>& devices, std::uint64_t shares);

}  // namespace portakern::tools
