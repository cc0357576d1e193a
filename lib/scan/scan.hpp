#pragma once

#include <cstdint>

#include <portakern/device.hpp>

namespace portakern::detail {

/// Each value becomes the sum of those before it. The last is only written, and so gets the total of the others.
void running_sums(const Device& device, const View<std::uint64_t>& values);

}  // namespace portakern::detail
