#include "lib/modular/waves.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/modular.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr std::array<std::size_t, 6> padded_widths{8, 16, 32, 64, 96, 128};
constexpr std::size_t most_wave_bytes = std::size_t{3} << 30;

// For each product of two limbs. A modular product has 2 N^2 of those.
constexpr double plain_operations = 16;
// The higher count is Intel's, whose multiplier is narrow.
double montgomery_operations(const Program& program) { return program.variant().has(carry_flag) ? 2 : 9; }

// The items of one wave, and their memory.
class Wave {
 public:
  Wave(const Device& device, const ModularOperands& operands, const View<std::uint32_t>& results,
       std::size_t first_item, const core::ModularPlan& shape)
      : device_(device), operands_(operands), results_(results), plan_(shape) {
    plan_.count = static_cast<std::uint32_t>(results.size() / shape.modulus.width);
    plan_.first_item = static_cast<std::uint32_t>(first_item);
    const std::size_t items = round_up(plan_.count, device.runtime().traits().variant.group_size);
    memory_ = device.allocate<std::uint32_t>(items * core::workspace_limbs(plan_.limbs));
    device.zero(memory_.first(1));  // Drivers allocate at first use, and a lack must show before any result is written.
  }

  void multiply(const Program& plain, const Verdict& verdict) const {
    plain.launch(item_grid(plain), kernels::mulmod_items{.plan = plan_,
                                                         .a = operands_[0].limbs,
                                                         .b = operands_[1].limbs,
                                                         .moduli = operands_[2].limbs,
                                                         .memory = memory_,
                                                         .verdict = verdict.word(),
                                                         .results = results_});
  }

  void start_powers(const Program& plain, const Verdict& verdict) {
    tables_ = device_.allocate<std::uint32_t>(std::size_t{plan_.count} * plan_.table_entries * plan_.limbs);
    longest_ = device_.allocate<std::uint32_t>(1);
    device_.zero(longest_);
    plain.launch(item_grid(plain), kernels::powmod_start{.plan = plan_,
                                                         .bases = operands_[0].limbs,
                                                         .exponents = operands_[1].limbs,
                                                         .moduli = operands_[2].limbs,
                                                         .memory = memory_,
                                                         .verdict = verdict.word(),
                                                         .tables = tables_,
                                                         .longest = longest_});
  }

  // The host knows only the exponents' width. Launches past the real last step end at once.
  void take_steps(const Program& program, double operations_per_limb_product) const {
    std::uint32_t steps = 0;
    for (std::uint32_t bits = 1; bits <= 32 * plan_.b.width; ++bits) steps = std::max(steps, core::step_count(bits));
    const double operations = product_operations(operations_per_limb_product);
    const auto run = static_cast<std::uint32_t>(
        std::min<std::size_t>(device_.runtime().traits().steps_per_launch(operations), steps));
    const Grid all = program.grid_for(plan_.count, operations * run);
    // A launch has each group once at most. Within that, whole rounds of the device leave no compute unit idle.
    const std::size_t units = std::max(1U, device_.info().compute_units);
    const std::size_t slice = all.groups < units ? all.groups : all.groups / units * units;
    const std::size_t tasks = all.groups * divide_up(steps, run);
    for (std::size_t task = 0; task < tasks; task += slice) {
      program.launch({std::min(slice, tasks - task), all.operations_per_group},
                     kernels::powmod_steps{.plan = plan_,
                                           .first_task = static_cast<std::uint32_t>(task),
                                           .groups = static_cast<std::uint32_t>(all.groups),
                                           .run = run,
                                           .longest = longest_,
                                           .exponents = operands_[1].limbs,
                                           .memory = memory_,
                                           .tables = tables_,
                                           .results = results_});
    }
  }

 private:
  [[nodiscard]] double product_operations(double for_each) const { return 2 * for_each * plan_.limbs * plan_.limbs; }

  [[nodiscard]] Grid item_grid(const Program& plain) const {
    return plain.grid_for(plan_.count, product_operations(plain_operations));
  }

  Device device_;
  ModularOperands operands_;
  View<std::uint32_t> results_;
  core::ModularPlan plan_;
  View<std::uint32_t> memory_;
  View<std::uint32_t> tables_;
  View<std::uint32_t> longest_;
};

core::ModularPlan shape_of(ModularOperation operation, const ModularOperands& operands) {
  const auto layout = [](const Numbers& numbers) {
    const auto width = static_cast<std::uint32_t>(numbers.width);
    return core::NumberLayout{width, numbers.limbs.size() == width ? 0 : width};
  };
  const auto& [a, b, moduli] = operands;
  const bool is_power = operation == ModularOperation::powmod;
  const auto limbs =
      static_cast<std::uint32_t>(padded_width(std::max({a.width, is_power ? 0 : b.width, moduli.width})));
  return {layout(a), layout(b), layout(moduli), 0, 0, limbs, is_power ? core::table_entries(32 * layout(b).width) : 0};
}

std::size_t items_in_a_wave(const Device& device, const core::ModularPlan& shape, std::size_t count) {
  const std::size_t item_bytes = 4 * (core::workspace_limbs(shape.limbs) + shape.table_entries * shape.limbs);
  const std::size_t room =
      std::min({most_wave_bytes, device.runtime().memory_available() / 2, device.info().largest_buffer});
  return divide_up(count, divide_up(count, std::max<std::size_t>(room / item_bytes, 1)));
}

// Runs one item of `width` limbs, with a first operand of R / 4 and a modulus of R - `gap`, and tells whether the
// result is `top_limb` over zeros. R is `gap` modulo that, so the result is a power of two that is easy to know.
template <class Run>
bool gives_top_limb(const Device& device, std::size_t width, std::uint32_t gap, std::uint32_t second,
                    std::uint32_t top_limb, const Run& run) {
  std::vector<std::uint32_t> modulus(width, ~0U);
  modulus.front() = 0 - gap;
  std::vector<std::uint32_t> number(width);
  number.back() = 1U << 30;
  const ModularOperands operands{
      {{device.upload(number), width}, {device.upload(std::array{second}), 1}, {device.upload(modulus), width}}};
  const auto results = device.allocate<std::uint32_t>(width);
  Wave wave(device, operands, results, 0, shape_of(ModularOperation::powmod, operands));
  run(wave, Verdict(device, {}));
  number.back() = top_limb;
  return device.download(results) == number;
}

bool plain_gives_known_answer(const Program& program) {
  const auto multiply = [&](const Wave& wave, const Verdict& verdict) { wave.multiply(program, verdict); };
  const auto raise = [&](Wave& wave, const Verdict& verdict) {
    wave.start_powers(program, verdict);
    wave.take_steps(program, plain_operations);
  };
  return gives_top_limb(program.device(), 8, 2, 3, 3U << 30, multiply) &&
         gives_top_limb(program.device(), 8, 2, 3, 1U << 28, raise);
}

bool montgomery_gives_known_answer(const Program& program) {
  return gives_top_limb(program.device(), 64, 1, 3, 1U << 26, [&](Wave& wave, const Verdict& verdict) {
    wave.start_powers(Program(program.device(), modular_recipe()), verdict);
    wave.take_steps(program, montgomery_operations(program));
  });
}

// A larger tile reads less for each product, and takes more registers.
Recipe montgomery_recipe_for(std::size_t limbs) {
  const unsigned tile = limbs < 16 ? 8 : limbs < 64 ? 16 : 32;
  const auto source = [tile](const Variant& variant) {
    return program_text(variant, "cl/modular/steps.cl",
                        {{"MODULAR_PRODUCT", SourceFile("cl/modular/montgomery.cl")},
                         {"TILE", std::to_string(variant.has(many_registers) ? tile : std::min(tile, 16U))}});
  };
  return {tile == 8    ? "montgomery-small"
          : tile == 16 ? "montgomery-medium"
                       : "montgomery-large",
          source, montgomery_gives_known_answer};
}

}  // namespace

Recipe modular_recipe() {
  const auto source = [](const Variant& variant) {
    return program_text(variant, "cl/modular/any_modulus.cl", {{"MODULAR_PRODUCT", SourceFile("cl/modular/plain.cl")}});
  };
  return {"modular", source, plain_gives_known_answer};
}

std::vector<Recipe> montgomery_recipes() {
  return {montgomery_recipe_for(8), montgomery_recipe_for(16), montgomery_recipe_for(64)};
}

std::size_t padded_width(std::size_t width) {
  return *std::lower_bound(padded_widths.begin(), padded_widths.end(), width);
}

void queue_modular(const Device& device, ModularOperation operation, const ModularOperands& operands,
                   const View<std::uint32_t>& results, const Verdict& verdict) {
  const core::ModularPlan shape = shape_of(operation, operands);
  const std::size_t width = shape.modulus.width;
  const std::size_t count = results.size() / width;
  if (count == 0) return;
  const Program plain(device, modular_recipe());
  const bool is_power = operation == ModularOperation::powmod;
  std::size_t wave_items = items_in_a_wave(device, shape, count);
  for (std::size_t first = 0; first < count;) {
    ModularOperands rest = operands;
    for (Numbers& numbers : rest) {
      if (numbers.limbs.size() > numbers.width) numbers.limbs = numbers.limbs.subview(first * numbers.width);
    }
    std::optional<Wave> wave;
    try {
      wave.emplace(device, rest, results.subview(first * width, std::min(wave_items, count - first) * width), first,
                   shape);
      if (is_power) wave->start_powers(plain, verdict);
    } catch (const OutOfMemory&) {  // Other programs may hold memory that the budget counts as free.
      if (wave_items <= plain.variant().group_size) throw;
      wave_items = divide_up(wave_items, 2);
      continue;
    }
    if (is_power) {
      const Program montgomery(device, montgomery_recipe_for(shape.limbs));
      wave->take_steps(montgomery, montgomery_operations(montgomery));
      wave->take_steps(plain, plain_operations);
    } else {
      wave->multiply(plain, verdict);
    }
    first += wave_items;
  }
}

}  // namespace portakern::detail
