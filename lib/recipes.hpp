#pragma once

#include <vector>

#include "host/program.hpp"

namespace portakern {
enum class MerkleScheme;
}

namespace portakern::detail {

struct HashKind;

enum class AesCore { table, bitsliced };

Recipe hash_sort_recipe();
Recipe hash_chain_recipe();
Recipe batch_recipe(const HashKind& kind);
Recipe short_recipe(const HashKind& kind);
/// The general one first.
std::vector<Recipe> search_recipes(const HashKind& kind);
/// Bitcoin's or RFC 6962's.
Recipe merkle_recipe(MerkleScheme scheme);
Recipe merkle_nodes_recipe();

Recipe aes_blocks_recipe(AesCore core);
Recipe aes_ctr_recipe(AesCore core);
Recipe aes_xts_recipe(AesCore core);
Recipe aes_gcm_recipe(AesCore core);
Recipe aes_short_gcm_recipe(AesCore core);
Recipe aes_column_recipe();

Recipe limbs_recipe();
Recipe product_recipe();
Recipe transform_recipe();
Recipe decimal_recipe();
Recipe divsteps_recipe();
Recipe chudnovsky_recipe();
std::vector<Recipe> modular_recipes();
Recipe gcd_recipe();
std::vector<Recipe> prime_recipes();

Recipe scan_recipe();
Recipe primitives_recipe();
Recipe bench_recipe();

/// Input for the known answers.
std::vector<std::uint8_t> counting_bytes(std::size_t count, std::uint8_t first = 0);

/// What prepare() takes by name. Some programs are in several.
struct Family {
  std::string name;
  std::vector<Recipe> recipes;
};
std::vector<Family> all_families(AesCore core);

/// Adds those that `all` does not have yet.
void add_recipes(const std::vector<Recipe>& more, std::vector<Recipe>& all);

/// Builds those that the device's context does not have yet, on the host's cores.
void build_side_by_side(const Device& device, std::vector<Recipe> recipes);

/// Every program of the library. The self-test and all portability checks work from this list.
std::vector<Recipe> all_recipes();

}  // namespace portakern::detail
