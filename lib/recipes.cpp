#include "lib/recipes.hpp"

namespace portakern::detail {

std::vector<const Recipe*> all_recipes() {
  std::vector<const Recipe*> all{
      &x11_recipe,           &sha256_recipe,          &cubehash_recipe, &hash_sort_recipe, &merkle_recipe,
      &sha256_search_recipe, &cubehash_search_recipe, &limbs_recipe,    &product_recipe,   &transform_recipe,
      &decimal_recipe,       &chudnovsky_recipe,      &modular_recipe,  &scan_recipe,      &bench_recipe};
  const auto add = [&](const auto& recipes) {
    for (const Recipe& recipe : recipes) all.push_back(&recipe);
  };
  add(fast_search_recipes);
  add(montgomery_recipes);
  add(aes_block_recipes);
  add(aes_ctr_recipes);
  add(aes_xts_recipes);
  add(aes_gcm_recipes);
  return all;
}

}  // namespace portakern::detail
