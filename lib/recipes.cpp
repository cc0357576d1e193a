#include "lib/recipes.hpp"

namespace portakern::detail {

std::vector<Recipe> all_recipes() {
  std::vector<Recipe> all{primitives_recipe(), x11_recipe(),     sha256_recipe(),        cubehash_recipe(),
                          hash_sort_recipe(),  merkle_recipe(),  sha256_search_recipe(), cubehash_search_recipe(),
                          limbs_recipe(),      product_recipe(), transform_recipe(),     decimal_recipe(),
                          chudnovsky_recipe(), modular_recipe(), scan_recipe(),          bench_recipe()};
  for (const auto& several : {fast_search_recipes(), montgomery_recipes()})
    all.insert(all.end(), several.begin(), several.end());
  for (const auto mode : {aes_blocks_recipe, aes_ctr_recipe, aes_xts_recipe, aes_gcm_recipe}) {
    all.insert(all.end(), {mode(AesCore::table), mode(AesCore::bitsliced)});
  }
  return all;
}

}  // namespace portakern::detail
