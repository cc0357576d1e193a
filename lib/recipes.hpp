#pragma once

#include <vector>

#include "host/program.hpp"

namespace portakern::detail {

enum class AesCore { table, bitsliced };

Recipe x11_recipe();
Recipe sha256_recipe();
Recipe cubehash_recipe();
Recipe hash_sort_recipe();
Recipe merkle_recipe();

Recipe sha256_search_recipe();
Recipe cubehash_search_recipe();
std::vector<Recipe> fast_search_recipes();

Recipe aes_blocks_recipe(AesCore core);
Recipe aes_ctr_recipe(AesCore core);
Recipe aes_xts_recipe(AesCore core);
Recipe aes_gcm_recipe(AesCore core);

Recipe limbs_recipe();
Recipe product_recipe();
Recipe transform_recipe();
Recipe decimal_recipe();
Recipe chudnovsky_recipe();
Recipe modular_recipe();
std::vector<Recipe> montgomery_recipes();

Recipe scan_recipe();
Recipe primitives_recipe();
Recipe bench_recipe();

/// Every program of the library. The self-test and all portability checks work from this list.
std::vector<Recipe> all_recipes();

}  // namespace portakern::detail
