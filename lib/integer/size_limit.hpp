#pragma once

#include <portakern/device.hpp>

namespace portakern::detail {

/// Throws LimitExceeded if a number of `bits` bits passes the library's limit or the device's largest buffer.
void check_integer_fits(const Device& device, double bits);

}  // namespace portakern::detail
