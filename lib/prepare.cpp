#include <portakern/prepare.hpp>

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lib/aes/key.hpp"

namespace portakern {

using namespace detail;

std::vector<std::string> list_families() {
  std::vector<std::string> names;
  for (Family& family : all_families(AesCore::bitsliced)) names.push_back(std::move(family.name));
  return names;
}

void prepare(const Device& device, const std::vector<std::string>& families, Timing timing) {
  const std::vector<Family> known = all_families(aes_core_for(device, timing));
  std::vector<Recipe> recipes;
  for (const std::string& name : families) {
    const auto family = std::ranges::find(known, name, &Family::name);
    if (family == known.end()) {
      throw BadArgument(fmt::format("'{}' is no family; give one of {}", name, fmt::join(list_families(), ", ")));
    }
    add_recipes(family->recipes, recipes);
  }
  build_side_by_side(device, std::move(recipes));
}

}  // namespace portakern
