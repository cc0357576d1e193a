#include <portakern/hash_function.hpp>

#include "cl/prelude/x86.hpp"

#define HASH "cl/sha256/hash.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern {

using namespace detail;
using core::HashText;

namespace {

constexpr double operations_per_block = 1100;

void compress(const HashPlan& plan, HashWords& state, std::uint64_t first, std::span<const std::uint8_t> blocks) {
  static const core::Sha256Blocks by_processor = core::find_sha256_instructions();
  if (by_processor == nullptr) return core::host_engine.compress(plan, state, first, blocks);
  by_processor(state.data(), blocks.data(), blocks.size() / 64, HashText::sha256_round_constants);
}

constexpr HostEngine engine = [] {
  HostEngine tuned = core::host_engine;
  tuned.compress = compress;
  return tuned;
}();

std::optional<HashFunction> parse(std::string_view name) {
  if (name == "sha256") return HashFunction::sha256();
  if (name == "sha256d") return HashFunction::sha256d();
  return std::nullopt;
}

std::optional<HashFunction> with_key(const HashPlan& plan, std::span<const std::uint8_t> key) {
  if (plan.parameters.word[HashText::sha256_has_outer_hash] != 0) return std::nullopt;
  return hmac_of(plan, key, {HashText::sha256_has_outer_hash, HashText::sha256_has_key});
}

}  // namespace

namespace detail {
extern const HashKind sha256_kind{.name = "sha256",
                                  .file = [] { return SourceFile(HASH); },
                                  .on_host = engine,
                                  .parse = parse,
                                  .spellings = "sha256, sha256d",
                                  .sample = HashFunction::sha256d,
                                  .with_key = with_key,
                                  .has_short_kernel = true};
}  // namespace detail

HashFunction HashFunction::sha256() { return HashFunction({"sha256", &sha256_kind, 32, operations_per_block}); }

HashFunction HashFunction::sha256d() {
  HashPlan plan{"sha256d", &sha256_kind, 32, operations_per_block, operations_per_block};
  plan.parameters.word[HashText::sha256_has_outer_hash] = 1;
  return HashFunction(plan);
}

HashFunction HashFunction::hmac_sha256(std::span<const std::uint8_t> key) { return sha256().with_key(key); }

}  // namespace portakern
