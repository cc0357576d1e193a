#include "lib/recipes.hpp"

#include <algorithm>
#include <numeric>

#include <portakern/merkle.hpp>

#include "host/parallel.hpp"
#include "lib/hash/chain.hpp"
#include "lib/hash/tree.hpp"
#include "lib/x11/stages.hpp"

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

void build_side_by_side(const Device& device, std::vector<Recipe> recipes) {
  std::erase_if(recipes, [&](const Recipe& recipe) {
    auto& slot = device.runtime().context().program_slot(recipe.name);
    const std::lock_guard lock(slot.mutex);
    return slot.made.has_value();
  });
  run_in_parallel(recipes.size(), [&](std::size_t i) { static_cast<void>(Program(device, recipes[i])); });
}

std::vector<Family> all_families(AesCore core) {
  std::vector<Family> families;
  for (const HashKind* kind : hash_kinds()) {
    families.push_back({std::string(kind->name), {batch_recipe(*kind), hash_sort_recipe()}});
    if (kind->has_short_kernel) families.back().recipes.push_back(short_recipe(*kind));
    if (kind->tree != nullptr) add_recipes({kind->tree->recipe(), scan_recipe()}, families.back().recipes);
    if (kind->chain != nullptr) add_recipes(later_recipes(*kind), families.back().recipes);
    families.push_back({"search-" + std::string(kind->name), search_recipes(*kind)});
  }
  Family merkle{"merkle", {hash_sort_recipe(), merkle_nodes_recipe()}};
  for (const MerkleScheme scheme : {MerkleScheme::bitcoin, MerkleScheme::rfc6962}) {
    add_recipes({merkle_recipe(scheme), batch_recipe(*merkle_leaf_function(scheme).plan().kind)}, merkle.recipes);
  }
  const Family gcm{"aes-gcm", {scan_recipe(), aes_gcm_recipe(core), aes_short_gcm_recipe(core)}};
  Family column{"aes-column", gcm.recipes};
  column.recipes.push_back(aes_column_recipe());
  Family integer{"integer", {limbs_recipe(), product_recipe(), transform_recipe(), decimal_recipe()}};
  Family pi{"pi", integer.recipes};
  pi.recipes.push_back(chudnovsky_recipe());
  integer.recipes.push_back(divsteps_recipe());
  families.insert(families.end(), {merkle,
                                   {"x11-cubehash", recipes_for({X11Stage::cubehash, X11Stage::cubehash})},
                                   {"x11-stages", recipes_for({X11Stage::blake, X11Stage::echo})},
                                   {"aes", {aes_blocks_recipe(core), aes_ctr_recipe(core)}},
                                   {"aes-xts", {aes_xts_recipe(core)}},
                                   gcm,
                                   column,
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
