#include "lib/recipes.hpp"

#include <algorithm>
#include <numeric>

#include <portakern/merkle.hpp>

#include "lib/hash/tree.hpp"

namespace portakern::detail {

std::vector<std::uint8_t> counting_bytes(std::size_t count, std::uint8_t first) {
  std::vector<std::uint8_t> bytes(count);
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

void add_recipes(const std::vector<Recipe>& more, std::vector<Recipe>& all) {
  for (const Recipe& recipe : more) {
    if (std::ranges::find(all, recipe.name, &Recipe::name) == all.end()) all.push_back(recipe);
  }
}

std::vector<Family> all_families(AesCore core) {
  std::vector<Family> families;
  for (const HashKind* kind : hash_kinds()) {
    families.push_back({std::string(kind->name), {batch_recipe(*kind), hash_sort_recipe()}});
    if (kind->has_short_kernel) families.back().recipes.push_back(short_recipe(*kind));
    if (kind->tree != nullptr) add_recipes({kind->tree->recipe(), scan_recipe()}, families.back().recipes);
    families.push_back({"search-" + std::string(kind->name), search_recipes(*kind)});
  }
  Family merkle{"merkle", {hash_sort_recipe(), merkle_nodes_recipe()}};
  for (const MerkleScheme scheme : {MerkleScheme::bitcoin, MerkleScheme::rfc6962}) {
    add_recipes({merkle_recipe(scheme), batch_recipe(*merkle_leaf_function(scheme).plan().kind)}, merkle.recipes);
  }
  Family integer{"integer", {limbs_recipe(), product_recipe(), transform_recipe(), decimal_recipe()}};
  Family pi{"pi", integer.recipes};
  pi.recipes.push_back(chudnovsky_recipe());
  integer.recipes.push_back(divsteps_recipe());
  families.insert(families.end(), {merkle,
                                   {"x11-cubehash", {x11_recipe()}},
                                   {"aes", {aes_blocks_recipe(core), aes_ctr_recipe(core)}},
                                   {"aes-xts", {aes_xts_recipe(core)}},
                                   {"aes-gcm", {aes_blocks_recipe(core), scan_recipe(), aes_gcm_recipe(core)}},
                                   integer,
                                   pi,
                                   {"modular", modular_recipes()},
                                   {"gcd", {gcd_recipe()}},
                                   {"prime", prime_recipes()}});
  return families;
}

std::vector<Recipe> all_recipes() {
  std::vector<Recipe> all{primitives_recipe(), bench_recipe()};
  for (const AesCore core : {AesCore::table, AesCore::bitsliced}) {
    for (const Family& family : all_families(core)) add_recipes(family.recipes, all);
  }
  return all;
}

}  // namespace portakern::detail
