#pragma once

#include <array>
#include <vector>

#include "host/program.hpp"

namespace portakern::detail {

extern const Recipe x11_recipe;
extern const Recipe sha256_recipe;
extern const Recipe cubehash_recipe;
extern const Recipe hash_sort_recipe;
extern const Recipe merkle_recipe;

extern const Recipe sha256_search_recipe;
extern const Recipe cubehash_search_recipe;
extern const std::array<Recipe, 3> fast_search_recipes;

// For each of the two cores.
extern const std::array<Recipe, 2> aes_block_recipes;
extern const std::array<Recipe, 2> aes_ctr_recipes;
extern const std::array<Recipe, 2> aes_xts_recipes;
extern const std::array<Recipe, 2> aes_gcm_recipes;

extern const Recipe limbs_recipe;
extern const Recipe product_recipe;
extern const Recipe transform_recipe;
extern const Recipe decimal_recipe;
extern const Recipe chudnovsky_recipe;
extern const Recipe modular_recipe;
extern const std::array<Recipe, 3> montgomery_recipes;

extern const Recipe scan_recipe;
extern const Recipe bench_recipe;

/// Every program of the library. The self-test and all portability checks work from this list.
std::vector<const Recipe*> all_recipes();

}  // namespace portakern::detail
