#include "host/abilities.hpp"

#include <charconv>

namespace portakern::detail {

std::vector<std::string_view> Variant::ability_names() const {
  // In the order of their bits.
  constexpr std::array all{"three_input_logic", "byte_permute",  "byte_dot_product", "idle_multiplier",
                           "carry_flag",        "lane_exchange", "few_registers",    "fast_doubles",
                           "bank_per_lane",     "bit_select",    "sealing",          "align_bits"};
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < all.size(); ++bit) {
    if ((abilities >> bit & 1) != 0) names.emplace_back(all.at(bit));
  }
  return names;
}

Variant Variant::untuned() const {
  Variant plain = scalar_variant;
  plain.abilities = abilities & plain_abilities;
  return plain;
}

Variant nvidia_variant(unsigned architecture) {
  Variant variant = scalar_variant;
  variant.abilities = bank_per_lane;
  // Only the data-centre chips, which end in 0, do doubles at half the rate of floats. 12.0 is none of them.
  if (architecture % 10 == 0 && architecture >= 60 && architecture <= 100) variant.abilities |= fast_doubles;
  if (architecture < 70) return variant;
  variant.name = "ptx";
  variant.abilities |=
      three_input_logic | byte_permute | byte_dot_product | idle_multiplier | carry_flag | lane_exchange;
  return variant;
}

Variant amd_variant(std::string_view name) {
  Variant variant = scalar_variant;
  variant.abilities = bank_per_lane;
  unsigned processor = 0;
  if (name.starts_with("gfx")) std::from_chars(name.data() + 3, name.data() + name.size(), processor, 16);
  if (processor < 0x800) return variant;
  variant.name = "amdgcn";
  variant.abilities |= byte_permute | lane_exchange | bit_select | sealing | align_bits;
  const bool is_cdna = processor == 0x908 || processor == 0x90a || (processor >= 0x940 && processor < 0x1000);
  if (is_cdna) variant.abilities |= fast_doubles;
  if (is_cdna || processor == 0x906 || (processor > 0x1010 && processor != 0x1013))
    variant.abilities |= byte_dot_product;
  if (processor >= 0x1000) variant.abilities |= three_input_logic;
  return variant;
}

Variant intel_variant(std::optional<IntelFeatures> features) {
  Variant variant = scalar_variant;
  variant.abilities = bank_per_lane | few_registers;
  if (!features) return variant;
  variant.name = "xe";
  variant.exchange_width = 8;  // The narrowest sub-group that the compiler may choose.
  variant.abilities |= lane_exchange | sealing;
  if (features->dp4a) variant.abilities |= byte_dot_product;
  return variant;
}

}  // namespace portakern::detail
