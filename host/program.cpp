#include "host/program.hpp"

#include <algorithm>
#include <chrono>
#include <future>

#include <fmt/format.h>

#include <portakern/watch.hpp>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"

namespace portakern::detail {
namespace {

// Display watchdogs end long launches, and Ctrl-C waits for them.
constexpr double longest_launch_seconds = 0.1;
// Some drivers count a launch's items in 32 bits.
constexpr double most_groups = 1 << 23;

// Runs `notice` if it lives for a second. Only the time tells that PoCL compiles, since its cache is its own.
class SlowBuildTimer {
 public:
  explicit SlowBuildTimer(const std::function<void()>& notice) {
    if (!notice) return;
    waiter_ = std::async(std::launch::async | std::launch::deferred, [notice, ended = end_.get_future()] {
      if (ended.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) notice();
    });
  }

 private:
  std::future<void> waiter_;
  std::promise<void> end_;  // It is dropped first, which wakes the waiter.
};

}  // namespace

Program::Program(const Device& device, const Recipe& recipe) : device_(device) {
  auto& slot = device.runtime().context().program_slot(recipe.name);
  const std::lock_guard lock(slot.mutex);
  const Variant& variant = device.runtime().traits().variant;
  try {
    if (!slot.made) slot.made = build(device, recipe, variant);
  } catch (const DeviceFailed& fault) {
    if (!variant.is_tuned()) throw;
    slot.made = build(device, recipe, variant.untuned());
    slot.made->fallback_cause = fault.what();
  }
  built_ = &*slot.made;
}

Program::Built Program::build(const Device& device, const Recipe& recipe, const Variant& variant) {
  Runtime& runtime = device.runtime();
  Backend& backend = runtime.context().backend();
  const SlowBuildTimer timer(runtime.context().slow_build_notice());
  Built built{nullptr, variant, {}};
  if (recipe.group_size != nullptr) built.variant.group_size = recipe.group_size(variant);
  const auto passes = [&](std::shared_ptr<Module> module) {
    built.module = std::move(module);
    const DrainOnError guard(runtime);  // The module is about to be unloaded.
    return recipe.gives_known_answer(Program(device, built));
  };
  const std::string source = recipe.source(variant);
  const auto cache = runtime.context().cache_for(recipe.name, source);

  if (const auto binary = cache ? cache->load() : std::nullopt) {
    try {
      if (passes(backend.load(*binary))) return built;
    } catch (const DeviceFailed&) {
      // If the device is at fault and not the binary, the fresh build says so.
    }
  }

  if (!passes(backend.compile(source))) {
    throw DeviceFailed(fmt::format(
        "{} gave a wrong known answer in the {} program, so it is not used; update its driver or choose another device",
        runtime.info().name, recipe.name));
  }
  try {
    if (cache) cache->store(backend.binary(*built.module));
  } catch (const Error&) {
    // A driver that hands out no binary only costs the next run time.
  }
  return built;
}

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
  Module& module = *built_->module;
  const Traits& traits = runtime.traits();
  const auto measured = traits.is_calibrated ? std::nullopt : module.measured_speed(kernel);
  const double speed = measured.value_or(traits.operations_per_second);
  const double affordable = speed * longest_launch_seconds / grid.operations_per_group;
  const double fewest = std::max(1U, runtime.info().compute_units);
  const std::size_t slices =
      divide_up(grid.groups, static_cast<std::size_t>(std::clamp(affordable, fewest, most_groups)));
  const std::size_t slice = divide_up(grid.groups, slices);

  for (; list.first_group < grid.groups; list.first_group += slice) {
    const std::size_t groups = std::min<std::size_t>(slice, grid.groups - list.first_group);
    const double operations = static_cast<double>(groups) * grid.operations_per_group;
    runtime.context().with_room([&] {
      runtime.queue().launch({module, kernel, groups, variant().group_size, list.arguments(), operations});
    });
    Watch::pace(device_, operations / speed);
  }
}

}  // namespace portakern::detail
