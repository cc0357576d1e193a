#include "host/program.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/binary_cache.hpp"
#include "host/runtime.hpp"

namespace portakern::detail {
namespace {

// Display watchdogs end long launches, and Ctrl-C waits for them.
constexpr double longest_launch_seconds = 0.1;
// Some drivers count a launch's items in 32 bits.
constexpr double most_groups = 1 << 23;

std::optional<CachedBinary> cache_for(const Context& context, const Recipe& recipe, const std::string& source) {
  const std::string& identity = context.traits().binary_identity;
  if (identity.empty() || context.settings().cache_folder.empty()) return std::nullopt;
  return CachedBinary(context.settings().cache_folder, recipe.name, identity + '\n' + source);
}

}  // namespace

Program::Program(const Device& device, const Recipe& recipe) : device_(device) {
  Context::ProgramSlot& slot = device.runtime().context().program_slot(recipe.name);
  const std::lock_guard lock(slot.mutex);
  if (!slot.module) slot.module = build(device, recipe);
  module_ = slot.module.get();
}

std::shared_ptr<Module> Program::build(const Device& device, const Recipe& recipe) {
  Runtime& runtime = device.runtime();
  Backend& backend = runtime.context().backend();
  const auto passes = [&](Module& module) {
    const DrainOnError guard(runtime);  // The module is about to be unloaded.
    return recipe.gives_known_answer(Program(device, module));
  };
  const std::string source = recipe.source(runtime.traits().variant);
  const auto cache = cache_for(runtime.context(), recipe, source);

  if (const auto binary = cache ? cache->load() : std::nullopt) {
    try {
      if (auto module = backend.load(*binary); passes(*module)) return module;
    } catch (const DeviceFailed&) {
      // If the device is at fault and not the binary, the fresh build says so.
    }
  }

  auto module = backend.compile(source);
  if (!passes(*module)) {
    throw DeviceFailed(fmt::format(
        "{} gave a wrong known answer in the {} program, so it is not used; update its driver or choose another device",
        runtime.info().name, recipe.name));
  }
  try {
    if (cache) cache->store(backend.binary(*module));
  } catch (const Error&) {
    // A driver that hands out no binary only costs the next run time.
  }
  return module;
}

const Variant& Program::variant() const { return device_.runtime().traits().variant; }

Grid Program::grid_for(std::size_t items, double operations_per_item) const {
  return {divide_up(items, variant().group_size), operations_per_item * variant().group_size};
}

void Program::ArgumentList::add_region(const Region& region, std::size_t element_size) {
  runtime_.use(region);
  arguments_.at(count_++) = {{}, region.memory.get()};
  add(offsets_.at(count_) = region.offset / element_size);
}

void Program::launch_in_slices(std::string_view kernel, const Grid& grid, ArgumentList& list) const {
  if (grid.groups == 0) return;
  Runtime& runtime = device_.runtime();
  const double affordable = runtime.traits().operations_per_second * longest_launch_seconds / grid.operations_per_group;
  const double fewest = std::max(1U, runtime.info().compute_units);
  const std::size_t slices =
      divide_up(grid.groups, static_cast<std::size_t>(std::clamp(affordable, fewest, most_groups)));
  const std::size_t slice = divide_up(grid.groups, slices);

  for (; list.first_group < grid.groups; list.first_group += slice) {
    const std::size_t groups = std::min<std::size_t>(slice, grid.groups - list.first_group);
    const double operations = static_cast<double>(groups) * grid.operations_per_group;
    runtime.context().with_room([&] {
      runtime.queue().launch({*module_, kernel, groups, variant().group_size, list.arguments(), operations});
    });
  }
}

}  // namespace portakern::detail
