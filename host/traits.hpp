#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace portakern::detail {

enum class Language { opencl, cuda };

/// The build parameters that every kernel text takes.
struct Variant {
  std::string_view name;
  unsigned group_size = 0;
  unsigned word_lanes = 0;
  bool inline_ptx = false;
};

inline constexpr Variant scalar_variant{"scalar", 256, 1, false};
inline constexpr Variant ptx_variant{"ptx", 256, 1, true};
// A CPU runs a group's items one after another anyway. With one item, barriers cost nothing and builds are quick.
inline constexpr Variant vector8_variant{"vector8", 1, 8, false};
inline constexpr Variant vector16_variant{"vector16", 1, 16, false};

inline constexpr std::array variants{scalar_variant, ptx_variant, vector8_variant, vector16_variant};

inline constexpr unsigned nvidia_vendor = 0x10de;
/// The prelude's PTX needs this major compute capability.
inline constexpr unsigned first_ptx_generation = 7;
/// The integer operations that each multiprocessor of those generations does in a cycle.
inline constexpr double nvidia_lanes = 64;

/// What the runtime and the library need to know of a device, beyond DeviceInfo.
struct Traits {
  Language language = Language::opencl;
  Variant variant = scalar_variant;
  unsigned vendor = 0;  ///< As PCI numbers them.
  bool discrete = false;
  bool bank_per_lane = false;  ///< Local memory has 32 banks, for 32 lanes, so a table can be read with no conflict.
  bool reaches_pageable_memory = false;  ///< So staging through pinned memory would only add a copy.
  bool last_resort = false;              ///< Known to miscompute long kernels, so never preferred.
  double operations_per_second = 0;      ///< A low estimate, for keeping launches short.
  /// The most that one work-item should do in a launch. With a GPU full of such items, that is under 100 ms.
  double operations_per_item = 1 << 22;
  /// How far into a buffer the driver's fill is trusted. NVIDIA's OpenCL hangs or crashes from 2^31 bytes on.
  std::size_t fill_reach = std::size_t{1} << 30;
  std::string binary_identity;  ///< Whatever a built binary depends on, beside its source. Empty: do not cache.
};

}  // namespace portakern::detail
