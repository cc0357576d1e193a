#pragma once

#include <cstdint>
#include <string>

#include <portakern/control.hpp>
#include <portakern/device.hpp>

namespace portakern {

inline constexpr std::uint64_t max_pi_digits = 4'000'000'000;

/// "3." and that many decimals of pi, cut off and never rounded. Progress is an estimate, counted in decimals.
///
/// It needs 7 bytes of device memory for each decimal, and is fastest with 18. What cannot fit is refused at once.
[[nodiscard]] std::string pi(const Device& device, std::uint64_t digits, const Control& control = {});

}  // namespace portakern
