#include <portakern/hash_function.hpp>

#include "lib/hash/batch.hpp"
#include "lib/hash/kind.hpp"
#include "lib/recipes.hpp"
#include "lib/search/programs.hpp"
#include "lib/sha256/core.hpp"

namespace portakern {

#define HASH "cl/sha256/hash.cl"

namespace core {
struct Sha256Text {
#include "cl/hash/padding.cl"
};
}  // namespace core

using namespace detail;

namespace {

constexpr std::size_t block_size = 64;
constexpr double operations_per_block = 1100;
constexpr HashKind kind = kind_of<core::Sha256Text>(sha256_recipe, sha256_search_recipe);

HashPlan plan_for(std::string name, std::uint32_t outer_bits) {
  HashPlan plan{std::move(name), &kind, {}, operations_per_block, outer_bits != 0 ? operations_per_block : 0};
  core::sha256_start(plan.setup.initial);
  core::sha256_start(plan.setup.outer);
  plan.setup.block_bytes = block_size;
  plan.setup.digest_bytes = 32;
  plan.setup.outer_bits = outer_bits;
  plan.setup.one = 1;
  return plan;
}

// Takes the key, filled up to a block and xored with `pad`, into `state`.
void absorb_key(std::span<const std::uint8_t> key, std::uint8_t pad, std::uint32_t* state) {
  std::array<std::uint32_t, 16> block{};
  for (std::size_t i = 0; i < block_size; ++i) {
    block.at(i / 4) |= static_cast<std::uint32_t>((i < key.size() ? key[i] : 0) ^ pad) << (24 - i % 4 * 8);
  }
  core::sha256_compress(state, block.data(), core::sha256_all_vary, 1);
  wipe(std::as_writable_bytes(std::span(block)));
}

}  // namespace

Recipe detail::sha256_recipe() {
  return {"sha256", [](const Variant& variant) { return batch_source(variant, "cl/sha256/hash.cl"); },
          [](const Program& program) { return hashes_known_batch(program, HashFunction::sha256d()); }};
}

Recipe detail::sha256_search_recipe() {
  return {"search-sha256", [](const Variant& variant) { return search_source(variant, "cl/sha256/hash.cl"); },
          [](const Program& program) { return finds_known_hits(program, HashFunction::sha256d()); }};
}

HashFunction HashFunction::sha256() { return HashFunction(plan_for("sha256", 0)); }

HashFunction HashFunction::sha256d() { return HashFunction(plan_for("sha256d", 8 * 32)); }

HashFunction HashFunction::hmac_sha256(std::span<const std::uint8_t> key) {
  std::vector<std::uint8_t> digest;
  if (key.size() > block_size) key = digest = Hasher(sha256()).update(key).finish();
  HashPlan plan = plan_for("hmac-sha256", 8 * (block_size + 32));
  plan.setup.hashed_bytes = block_size;
  absorb_key(key, 0x36, plan.setup.initial);
  absorb_key(key, 0x5c, plan.setup.outer);
  wipe(std::as_writable_bytes(std::span(digest)));
  return HashFunction(plan);
}

}  // namespace portakern
