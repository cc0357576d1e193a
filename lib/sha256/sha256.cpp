#include <portakern/hash_function.hpp>

#define HASH "cl/sha256/hash.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern {

using namespace detail;
using core::HashText;

namespace {

constexpr double operations_per_block = 1100;

std::optional<HashFunction> parse(std::string_view name) {
  if (name == "sha256") return HashFunction::sha256();
  if (name == "sha256d") return HashFunction::sha256d();
  return std::nullopt;
}

}  // namespace

namespace detail {
extern const HashKind sha256_kind{
    "sha256", [] { return SourceFile(HASH); }, core::host_engine, parse, "sha256, sha256d", HashFunction::sha256d};
}  // namespace detail

HashFunction HashFunction::sha256() { return HashFunction({"sha256", &sha256_kind, 32, operations_per_block}); }

HashFunction HashFunction::sha256d() {
  HashPlan plan{"sha256d", &sha256_kind, 32, operations_per_block, operations_per_block};
  plan.parameters.word[HashText::sha256_has_outer_hash] = 1;
  return HashFunction(plan);
}

HashFunction HashFunction::hmac_sha256(std::span<const std::uint8_t> key) {
  HashPlan plan = sha256().plan();
  add_hmac_key(plan, key);
  plan.parameters.word[HashText::sha256_has_outer_hash] = plan.parameters.word[HashText::sha256_has_key] = 1;
  return HashFunction(plan);
}

}  // namespace portakern
