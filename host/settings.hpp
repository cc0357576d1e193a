#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "host/traits.hpp"

namespace portakern::detail {

/// What the user sets through the environment.
struct Settings {
  std::optional<std::size_t> memory_limit;
  std::filesystem::path cache_folder;  ///< Empty: no cache.
  bool portable = false;
  bool reuses_memory = true;  ///< Off only under a memory checker.
  std::optional<Variant> variant;

  /// Throws BadArgument for a value that makes no sense.
  static Settings from_environment();

  /// The variant to build for a device that would by itself take `native`.
  [[nodiscard]] Variant variant_for(const Variant& native, Language language) const;
};

/// Empty if unset.
std::string environment(const char* name);

std::size_t parse_memory_limit(std::string_view text);

}  // namespace portakern::detail
