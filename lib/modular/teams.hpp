#pragma once

// How a batch is spread over a device: which build takes it, on how many lanes, in what waves and launches.

#include <array>
#include <functional>
#include <string_view>

#include "host/program.hpp"
#include "host/runtime.hpp"
#include "kernels/modular.hpp"
#include "lib/modular/batch.hpp"

namespace portakern::detail {

/// A build of the kernels, by the bits of an operand that one lane holds. A CPU has one lane hold all in every build.
struct TileShape {
  std::string_view name;
  unsigned bits = 0;
  bool has_teams = true;
  bool may_take_doubles = true;
};

/// With these, the widest numbers still fit the widest team, and a tile fits any GPU's registers.
inline constexpr unsigned least_lane_bits = 257;
static_assert(least_lane_bits * scalar_variant.widest_team >= 32 * max_modular_width + core::cofactor_spare_bits);

inline constexpr std::array tile_shapes{TileShape{"solo", 256, false}, TileShape{"small", 128}, TileShape{"slim", 320},
                                        TileShape{"medium", 384}, TileShape{"large", 512}};

/// The one that should be done soonest. Large tiles waste the least, and small ones fill a device with few items.
const TileShape& fastest_shape(const Device& device, std::size_t bits, std::size_t count);

/// The program of the file `entry` in that shape. Its known answer gets the same shape.
Recipe team_recipe(std::string_view family, const char* entry, const TileShape& shape,
                   bool (*gives_known_answer)(const Program&, const TileShape&));

/// One program's teams, for numbers that need `bits` bits.
class Teams {
 public:
  Teams(const Program& program, const TileShape& shape, std::size_t bits);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] core::ModularPlan plan(const ModularBatch& batch, std::size_t slots = 0) const;
  /// For items that each take about as long as this many products.
  [[nodiscard]] Grid grid(std::size_t count, double products) const;

  /// Cuts a batch into waves whose slots fit the memory, and gives `queue` each with them.
  void in_waves(const ModularBatch& batch, std::size_t slots, Content content,
                const std::function<void(const ModularBatch&, const View<std::uint32_t>&)>& queue) const;

  /// Cuts the items' steps into runs, and gives `launch` their tasks in slices.
  void in_tasks(std::size_t count, std::size_t steps, double products_per_step,
                const std::function<void(const Grid&, const core::Tasks&)>& launch) const;

 private:
  Program program_;
  std::uint32_t tile_ = 0;
  std::uint32_t lanes_ = 0;
  std::uint32_t tile_words_ = 0;
  std::size_t items_per_group_ = 0;
  double lane_operations_ = 0;  // For one product.
};

}  // namespace portakern::detail
