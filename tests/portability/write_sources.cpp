// Writes NAME.cl into the current folder for each program of the library, as AMD's and Intel's GPUs get it.

#include <fstream>

#include "lib/recipes.hpp"

int main() {
  using namespace portakern::detail;
  for (const Recipe& recipe : all_recipes()) {
    std::ofstream file(recipe.name + ".cl");
    if (!(file << recipe.source(scalar_variant) << std::flush)) return 1;
  }
  return 0;
}
