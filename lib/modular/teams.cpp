#include "lib/modular/teams.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t most_wave_bytes = std::size_t{3} << 30;

// Small groups spread a small batch over more of a device.
unsigned group_size_of(const Variant& variant) { return variant.widest_team > 1 ? 4 * variant.widest_team : 1; }

unsigned lane_bits(const Variant& variant, const TileShape& shape) {
  return variant.has(few_registers) ? std::min(shape.bits, least_lane_bits) : shape.bits;
}

// What a shape comes to in one variant.
struct Tiling {
  Tiling(const Variant& variant, const TileShape& shape)
      : in_doubles(shape.may_take_doubles && variant.has(fast_doubles) && variant.has(idle_multiplier)),
        is_fixed(variant.widest_team > 1),
        digit_bits(in_doubles ? core::double_digit_bits : core::integer_digit_bits),
        most_tile(divide_up(is_fixed ? lane_bits(variant, shape) + core::spare_bits
                                     : 32 * max_modular_width + core::cofactor_spare_bits,
                            digit_bits)),
        most_lanes(shape.has_teams ? variant.widest_team : 1) {}

  // A row needs two columns below its top.
  [[nodiscard]] std::size_t tile(std::size_t bits) const {
    return is_fixed ? most_tile : std::max<std::size_t>(divide_up(bits, digit_bits), 3);
  }
  [[nodiscard]] std::size_t lanes(std::size_t bits) const { return divide_up(bits, tile(bits) * digit_bits); }
  // Of one lane. A row has two products for each digit, and finds a quotient.
  [[nodiscard]] double product_operations(std::size_t bits) const {
    return static_cast<double>(lanes(bits) * tile(bits) * (3 * tile(bits) + (most_lanes > 1 ? 28 : 14)));
  }

  bool in_doubles;
  bool is_fixed;
  std::size_t digit_bits;
  std::size_t most_tile;
  std::size_t most_lanes;
};

}  // namespace

std::size_t ModularBatch::bits(bool has_exponents) const {
  return 32 * std::max({a.width, has_exponents ? 0 : b.width, moduli.width});
}

ModularBatch ModularBatch::part(std::size_t first, std::size_t part_count) const {
  ModularBatch rest = *this;
  for (Numbers* numbers : {&rest.a, &rest.b, &rest.moduli}) {
    if (numbers->limbs.size() > numbers->width) numbers->limbs = numbers->limbs.subview(first * numbers->width);
  }
  const std::size_t width = results.size() / count;
  rest.results = results.subview(first * width, part_count * width);
  if (!flags.empty()) rest.flags = flags.subview(first, part_count);
  rest.count = part_count;
  rest.first_item += first;
  return rest;
}

const TileShape& fastest_shape(const Device& device, std::size_t bits, std::size_t count) {
  const Variant& variant = device.runtime().traits().variant;
  // With fewer lanes than this, a product waits for its own results, and takes no less time.
  const double full_device = 220.0 * std::max(1U, device.info().compute_units);
  const auto time = [&](const TileShape& shape) {
    const Tiling tiling(variant, shape);
    if (!tiling.is_fixed) return 0.0;
    if (bits > shape.bits * tiling.most_lanes) return std::numeric_limits<double>::infinity();
    const std::size_t needed = bits + core::spare_bits;
    const std::size_t lanes = count * tiling.most_lanes / (tiling.most_lanes / tiling.lanes(needed));
    return tiling.product_operations(needed) * std::max(static_cast<double>(lanes), full_device);
  };
  return *std::ranges::min_element(tile_shapes, {}, time);
}

Recipe team_recipe(std::string_view family, const char* entry, const TileShape& shape,
                   bool (*gives_known_answer)(const Program&, const TileShape&)) {
  const auto source = [entry, shape](const Variant& variant) {
    const Tiling tiling(variant, shape);
    return program_text(
        variant, entry,
        {one_lane(),
         {"GROUP_SIZE", std::to_string(group_size_of(variant))},
         {"DIGITS", SourceFile(tiling.in_doubles ? "cl/modular/double_digits.cl" : "cl/modular/integer_digits.cl")},
         {"FIXED_TILE", std::to_string(tiling.is_fixed ? 1 : 0)},
         {"MOST_TILE", std::to_string(tiling.most_tile)},
         {"MOST_LANES", std::to_string(tiling.most_lanes)}});
  };
  return {fmt::format("{}{}{}", family, shape.name.empty() ? "" : "-", shape.name), source,
          [shape, gives_known_answer](const Program& program) { return gives_known_answer(program, shape); },
          group_size_of};
}

Teams::Teams(const Program& program, const TileShape& shape, std::size_t bits) : program_(program) {
  const Variant& variant = program.variant();
  const Tiling tiling(variant, shape);
  tile_ = static_cast<std::uint32_t>(tiling.tile(bits));
  lanes_ = static_cast<std::uint32_t>(tiling.lanes(bits));
  tile_words_ = core::stored_tile_words(tile_, tiling.in_doubles ? 2 : 1);
  items_per_group_ = variant.group_size / tiling.most_lanes * (tiling.most_lanes / lanes_);
  // The higher count is Intel's, whose multiplier is narrow.
  lane_operations_ = tiling.product_operations(bits) * (variant.has(carry_flag) ? 1 : 4);
}

core::ModularPlan Teams::plan(const ModularBatch& batch, std::size_t slots) const {
  const auto word = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
  const auto layout = [&](const Numbers& numbers) {
    return core::NumberLayout{word(numbers.width), word(numbers.limbs.size() == numbers.width ? 0 : numbers.width)};
  };
  return {layout(batch.a),
          layout(batch.b),
          layout(batch.moduli),
          word(batch.results.size() / batch.count),
          word(batch.count),
          word(batch.first_item),
          lanes_,
          tile_,
          word(slots)};
}

Grid Teams::grid(std::size_t count, double products) const {
  return {divide_up(count, items_per_group_), products * lane_operations_ * program_.variant().group_size};
}

void Teams::in_waves(const ModularBatch& batch, std::size_t slots, Content content,
                     const std::function<void(const ModularBatch&, const View<std::uint32_t>&)>& queue) const {
  const Device& device = batch.device;
  const std::size_t item_bytes = 4 * slots * lanes_ * tile_words_;
  const std::size_t room =
      std::min({most_wave_bytes, device.runtime().memory_available() / 2, device.info().largest_buffer});
  std::size_t items = divide_up(batch.count, divide_up(batch.count, std::max<std::size_t>(room / item_bytes, 1)));
  View<std::uint32_t> memory;
  while (memory.empty()) {
    try {
      const View<std::uint32_t> fresh(device.runtime().allocate(items * item_bytes, content));
      device.zero(fresh.first(1));  // Drivers allocate at first use, and a lack must show before any result is written.
      memory = fresh;
    } catch (const OutOfMemory&) {  // Other programs may hold memory that the budget counts as free.
      if (items <= items_per_group_) throw;
      items = divide_up(items, 2);
    }
  }
  for (std::size_t first = 0; first < batch.count; first += items) {
    queue(batch.part(first, std::min(items, batch.count - first)), memory);
  }
}

void Teams::in_tasks(std::size_t count, std::size_t steps, double products_per_step,
                     const std::function<void(const Grid&, const core::Tasks&)>& launch) const {
  const Device& device = program_.device();
  // Runs of a quarter of the limit leave the slices below whole, where the runtime would cut them again.
  const std::size_t run =
      std::min(steps, device.runtime().traits().steps_per_launch(4 * products_per_step * lane_operations_));
  const Grid all = grid(count, products_per_step * static_cast<double>(run));
  // A launch has each group once at most. Within that, whole rounds of the device leave no compute unit idle.
  const std::size_t round = std::size_t{2} * std::max(1U, device.info().compute_units);
  const std::size_t slice = all.groups < round || run == steps ? all.groups : all.groups / round * round;
  const std::size_t tasks = all.groups * divide_up(steps, run);
  for (std::size_t task = 0; task < tasks; task += slice) {
    launch({std::min(slice, tasks - task), all.operations_per_group},
           {static_cast<std::uint32_t>(task), static_cast<std::uint32_t>(all.groups), static_cast<std::uint32_t>(run)});
  }
}

}  // namespace portakern::detail
