#include <portakern/hash_function.hpp>

#define HASH "cl/sha512/hash.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern {

using namespace detail;
using core::HashText;

namespace {

constexpr double operations_per_block = 3500;

std::optional<HashFunction> parse(std::string_view name) {
  if (name == "sha384") return HashFunction::sha384();
  if (name == "sha512") return HashFunction::sha512();
  return std::nullopt;
}

std::optional<HashFunction> with_key(const HashPlan& plan, std::span<const std::uint8_t> key) {
  return hmac_of(plan, key, {HashText::sha512_has_key});
}

HashFunction sample() { return HashFunction::hmac_sha384({}); }

}  // namespace

namespace detail {
extern const HashKind sha512_kind{
    "sha512", [] { return SourceFile(HASH); }, core::host_engine, parse, "sha384, sha512", sample, with_key};
}  // namespace detail

HashFunction HashFunction::sha512() { return HashFunction({"sha512", &sha512_kind, 64, operations_per_block}); }

HashFunction HashFunction::sha384() {
  HashPlan plan{"sha384", &sha512_kind, 48, operations_per_block};
  plan.parameters.word[HashText::sha512_is_384] = 1;
  return HashFunction(plan);
}

HashFunction HashFunction::hmac_sha384(std::span<const std::uint8_t> key) { return sha384().with_key(key); }

HashFunction HashFunction::hmac_sha512(std::span<const std::uint8_t> key) { return sha512().with_key(key); }

}  // namespace portakern
