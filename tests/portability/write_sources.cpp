// Writes TARGET/PROGRAM.cl below the folder that is named first: each program of the library, and a user's, as each
// target named after it gets it.

#include <filesystem>
#include <fstream>
#include <span>

#include "lib/recipes.hpp"
#include "tests/support/user_kernels.hpp"

int main(int argc, char** argv) {
  using namespace portakern::detail;
  std::vector<Recipe> recipes = all_recipes();
  add_recipes(portakern::test::user_recipes(), recipes);
  for (const std::string target : std::span(argv + 2, argv + argc)) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / target;
    const Variant variant = target == "cpu"             ? vector16_variant
                            : target.starts_with("gfx") ? amd_variant(target)
                                                        : intel_variant({{.dp4a = true}});
    std::error_code ignored;  // Writing fails then.
    std::filesystem::create_directory(folder, ignored);
    for (const Recipe& recipe : recipes) {
      std::ofstream file(folder / (recipe.name + ".cl"));
      if (!(file << recipe.source(variant) << std::flush)) return 1;
    }
  }
  return 0;
}
