#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "host/abilities.hpp"

namespace portakern::detail {

enum class Language { opencl, cuda };

inline constexpr unsigned nvidia_vendor = 0x10de;
inline constexpr unsigned amd_vendor = 0x1002;
inline constexpr unsigned intel_vendor = 0x8086;
/// The integer operations that each multiprocessor of a card with the PTX variant does in a cycle.
inline constexpr double nvidia_lanes = 64;

/// What the runtime and the library need to know of a device, beyond DeviceInfo.
struct Traits {
  Language language = Language::opencl;
  Variant variant = scalar_variant;
  std::string pci_address;  ///< Empty if the driver does not tell.
  bool discrete = false;
  bool is_generic_driver = false;  ///< It is not the maker's own, so it gets none of the maker's primitives.
  /// The estimates and the choices of form have been measured on this kind of card, so nothing is timed as it runs.
  bool is_calibrated = false;
  bool reaches_pageable_memory = false;  ///< So staging through pinned memory would only add a copy.
  bool last_resort = false;              ///< Known to miscompute long kernels, so never preferred.
  double operations_per_second = 0;      ///< A low estimate, which sizes launches until they are timed.
  /// The most that one work-item should do in a launch. With a GPU full of such items, that is under 100 ms.
  double operations_per_item = 1 << 22;
  /// How far into a buffer the driver's fill is trusted. NVIDIA's OpenCL hangs or crashes from 2^31 bytes on.
  std::size_t fill_reach = std::size_t{1} << 30;
  std::string binary_identity;  ///< Whatever a built binary depends on, beside its source. Empty: do not cache.

  /// Long work in one item is cut into steps, and goes on in the next launch after this many. That is one at least.
  [[nodiscard]] std::size_t steps_per_launch(double operations_per_step) const {
    return static_cast<std::size_t>(std::max(operations_per_item / operations_per_step, 1.0));
  }
};

}  // namespace portakern::detail
