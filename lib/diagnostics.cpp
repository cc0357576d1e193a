#include "lib/diagnostics.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/runtime.hpp"
#include "lib/aes/key.hpp"
#include "lib/recipes.hpp"
#include "lib/x11/stages.hpp"

namespace portakern::diagnostics {

using namespace detail;

std::string_view variant_name(const Device& device) { return device.runtime().traits().variant.name; }

std::vector<std::string_view> ability_names(const Device& device) {
  return device.runtime().traits().variant.ability_names();
}

bool prefers_aes_table(const Device& device) { return aes_core_for(device, Timing::fastest) == AesCore::table; }

std::size_t memory_budget(const Device& device) { return device.runtime().memory_budget(); }

void check_settings() { static_cast<void>(Settings::from_environment()); }

std::vector<std::string> program_names() {
  std::vector<std::string> names;
  for (Recipe& recipe : all_recipes()) names.push_back(std::move(recipe.name));
  return names;
}

std::string test_program(const Device& device, std::string_view name) {
  const std::vector<Recipe> recipes = all_recipes();
  const auto recipe = std::ranges::find(recipes, name, &Recipe::name);
  if (recipe == recipes.end()) throw BadArgument(fmt::format("'{}' is no program", name));
  return Program(device, *recipe).fallback_cause();
}

std::string_view stage_name(X11Stage stage) { return text_of(stage).name; }

void run_stage_on_host(X11Stage stage, std::span<std::uint8_t> slot) { run_on_host({stage, stage}, slot); }

}  // namespace portakern::diagnostics
