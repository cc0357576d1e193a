#pragma once

// The library's functions for your own kernels. They are installed too, as <portakern/cl/NAME.h>.

#include <string>
#include <string_view>

#include <portakern/device.hpp>

namespace portakern {

/// The text of "sha256", "blake3", "keccak", "aes" or "montgomery", to put before a program that you build for this
/// device's back end. It uses the device's own instructions, once they have passed their test. Several may follow each
/// other, and the line after them is line 1. Any other name is a BadArgument.
[[nodiscard]] std::string kernel_header(const Device& device, std::string_view name);

}  // namespace portakern
