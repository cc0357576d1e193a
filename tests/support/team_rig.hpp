#pragma once

#include <set>
#include <vector>

#include "tests/support/test_backend.hpp"

namespace portakern::test {

/// A device that takes the modular kernels of a GPU, and that a few hundred items fill. PoCL compiles their barriers
/// for minutes, so its tests are hidden: they run on a GPU, and on Intel's CPU runtime.
struct TeamRig : Rig {
  explicit TeamRig(bool in_doubles) {
    detail::Variant& variant = entry.traits.variant;
    if (!is_gpu()) variant = detail::scalar_variant;
    if (in_doubles) variant.abilities |= detail::fast_doubles | detail::idle_multiplier;
    if (!in_doubles) variant.abilities &= ~detail::fast_doubles;
    entry.info.compute_units = 1;
  }

  /// Those that take each shape of tile, and on a GPU, which has the time, many more.
  [[nodiscard]] std::vector<std::size_t> widths() const {
    if (!is_gpu()) return {4, 8, 10, 23, 48};
    std::vector<std::size_t> all;
    for (std::size_t width = 1; width <= 256; width += 1 + width / 24) all.push_back(width);
    all.push_back(256);
    return all;
  }

  [[nodiscard]] std::size_t programs_of(std::string_view kernel) const {
    std::set<const detail::Module*> modules;
    for (const Launch& launch : launches) {
      if (launch.kernel == kernel) modules.insert(launch.module);
    }
    return modules.size();
  }

  [[nodiscard]] bool is_gpu() const { return entry.info.type == DeviceType::gpu; }
};

}  // namespace portakern::test
