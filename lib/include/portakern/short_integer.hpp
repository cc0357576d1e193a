#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace portakern {

/// A signed integer of up to max_modular_width limbs in host memory. It takes a count, or a number of a batch of
/// <portakern/modular.hpp>, from text and back with no device.
struct ShortInteger {
  std::vector<std::uint32_t> limbs{};  ///< Of the magnitude, the lowest first.
  bool negative = false;

  /// Reads and refuses what Integer's constructor does. The limbs have no leading zero, and zero is not negative.
  /// Nothing for a longer number.
  [[nodiscard]] static std::optional<ShortInteger> parse(std::string_view text);

  /// As Integer writes them. Leading zero limbs do no harm. Decimal takes quadratic time.
  [[nodiscard]] std::string to_string() const;
  [[nodiscard]] std::string to_hex() const;
};

}  // namespace portakern
