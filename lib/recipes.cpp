#include "lib/recipes.hpp"

namespace portakern::detail {

std::vector<const Recipe*> all_recipes() {
  std::vector<const Recipe*> all{&x11_recipe,       &amoveo_recipe,  &scan_recipe,       &limbs_recipe, &product_recipe,
                                 &transform_recipe, &decimal_recipe, &chudnovsky_recipe, &bench_recipe};
  const auto add = [&](const auto& recipes) {
    for (const Recipe& recipe : recipes) all.push_back(&recipe);
  };
  add(aes_block_recipes);
  add(aes_ctr_recipes);
  add(aes_xts_recipes);
  add(aes_gcm_recipes);
  return all;
}

}  // namespace portakern::detail
