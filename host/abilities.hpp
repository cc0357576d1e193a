#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace portakern::detail {

/// What a device does well. Kernels see each but `bank_per_lane` as HAS_ and its name, and cl/prelude/portable.cl has
/// what stands in for it.
enum Ability : unsigned {
  three_input_logic = 1U << 0,
  byte_permute = 1U << 1,
  byte_dot_product = 1U << 2,
  idle_multiplier = 1U << 3,  ///< It has a pipe of its own, which can take additions off the integer pipe.
  carry_flag = 1U << 4,
  lane_exchange = 1U << 5,
  few_registers = 1U << 6,  ///< At most 128 for a work-item.
  fast_doubles = 1U << 7,
  bank_per_lane = 1U << 8,  ///< Lanes that read local memory at once have a bank each, so a table has no conflict.
  bit_select = 1U << 9,     ///< One instruction chooses bits by a mask, and none takes a majority.
  sealing = 1U << 10,       ///< Its compiler can be kept from merging operations where that is a loss.
  align_bits = 1U << 11,    ///< One instruction takes a word out of a pair, and the compiler does not rotate with it.
};

/// The abilities that are facts of the hardware, and need no vendor's primitive.
inline constexpr unsigned plain_abilities = few_registers | fast_doubles | bank_per_lane;

/// The build parameters that every kernel text takes.
struct Variant {
  std::string_view name;
  unsigned group_size = 0;
  unsigned word_lanes = 0;
  unsigned exchange_width = 0;  ///< The most work-items that can exchange words as one team.
  unsigned abilities = 0;
  /// The most work-items that are worth sharing one number, through local memory if need be.
  unsigned widest_team = 1;

  [[nodiscard]] bool has(Ability ability) const { return (abilities & ability) != 0; }
  [[nodiscard]] std::vector<std::string_view> ability_names() const;
  /// Whether it uses a vendor's primitives.
  [[nodiscard]] bool is_tuned() const { return (abilities & ~plain_abilities) != 0; }
  /// What a tuned one falls back to.
  [[nodiscard]] Variant untuned() const;
};

inline constexpr Variant scalar_variant{"scalar", 256, 1, 32, 0, 32};
// A CPU runs a group's items one after another anyway. With one item, barriers cost nothing and builds are quick.
inline constexpr Variant vector8_variant{"vector8", 1, 8, 1};
inline constexpr Variant vector16_variant{"vector16", 1, 16, 1};

/// Those that any device can run.
inline constexpr std::array portable_variants{scalar_variant, vector8_variant, vector16_variant};

/// For a card of this compute capability, such as 90.
Variant nvidia_variant(unsigned architecture);

/// For a card that its driver names so. AMD's own give the processor, as in gfx90a:xnack-. Other names get no
/// primitive.
Variant amd_variant(std::string_view name);

/// What Intel's own driver says of a card through cl_intel_device_attribute_query. Other drivers say nothing.
struct IntelFeatures {
  bool dp4a = false;
};
Variant intel_variant(std::optional<IntelFeatures> features);

}  // namespace portakern::detail
