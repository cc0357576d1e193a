#include "host/abilities.hpp"

namespace portakern::detail {

std::vector<std::string_view> Variant::ability_names() const {
  // In the order of their bits.
  constexpr std::array all{"three_input_logic", "byte_permute",   "byte_dot_product", "idle_multiplier", "carry_flag",
                           "lane_exchange",     "many_registers", "fast_doubles",     "bank_per_lane"};
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < all.size(); ++bit) {
    if ((abilities >> bit & 1) != 0) names.emplace_back(all.at(bit));
  }
  return names;
}

Variant nvidia_variant(unsigned architecture) {
  Variant variant = scalar_variant;
  variant.abilities = bank_per_lane;
  // Only the data-centre chips, which end in 0, do doubles at half the rate of floats. 12.0 is none of them.
  if (architecture % 10 == 0 && architecture >= 60 && architecture <= 100) variant.abilities |= fast_doubles;
  if (architecture < 70) return variant;
  variant.name = "ptx";
  variant.abilities |= three_input_logic | byte_permute | byte_dot_product | idle_multiplier | carry_flag |
                       lane_exchange | many_registers;
  return variant;
}

}  // namespace portakern::detail
