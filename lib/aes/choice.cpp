// Which core a key gets.

#include "host/choice.hpp"

#include <algorithm>
#include <array>

#include "host/runtime.hpp"
#include "lib/aes/key.hpp"

namespace portakern::detail {

AesCore aes_core_for(const Device& device, Timing timing) {
  const Runtime& runtime = device.runtime();
  if (timing != Timing::fastest || !runtime.traits().variant.has(bank_per_lane)) return AesCore::bitsliced;
  if (device.info().type != DeviceType::gpu || runtime.traits().is_calibrated) return AesCore::table;

  // The table takes fewer instructions, but no count tells how fast a card's local memory serves it.
  constexpr std::array cores{AesCore::table, AesCore::bitsliced};
  const std::array forms{aes_ctr_recipe(cores[0]), aes_ctr_recipe(cores[1])};
  return cores.at(fastest_of(device, "aes-core", forms, [&](std::size_t form) {
    constexpr std::size_t unit_bytes = std::size_t{1} << 20;
    const std::size_t size = std::min(unit_bytes * device.info().compute_units, runtime.memory_available() / 8);
    const auto sample = device.allocate<std::uint8_t>(std::min(size, device.info().largest_buffer));
    keystream(AesKey(device, cores.at(form), counting_bytes(16)), sample);
  }));
}

}  // namespace portakern::detail
