// Writes TARGET/PROGRAM.cl below the current folder: each program of the library, as each target named gets it.

#include <filesystem>
#include <fstream>
#include <span>

#include "lib/recipes.hpp"

int main(int argc, char** argv) {
  using namespace portakern::detail;
  for (const std::string target : std::span(argv + 1, argv + argc)) {
    const Variant variant = target.starts_with("gfx") ? amd_variant(target) : intel_variant({{.dp4a = true}});
    std::error_code ignored;  // Writing fails then.
    std::filesystem::create_directory(target, ignored);
    for (const Recipe& recipe : all_recipes()) {
      std::ofstream file(target + '/' + recipe.name + ".cl");
      if (!(file << recipe.source(variant) << std::flush)) return 1;
    }
  }
  return 0;
}
