#include <portakern/hash_function.hpp>

#define HASH "cl/keccak/hash.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern {

using namespace detail;
using core::HashText;

namespace {

constexpr double operations_per_block = 4500;

// The first bit of the padding, and for SHA-3 its two bits before that.
constexpr std::uint32_t keccak_padding = 0b1;
constexpr std::uint32_t sha3_padding = 0b110;

std::optional<HashFunction> parse(std::string_view name) {
  if (name == "sha3-256") return HashFunction::sha3_256();
  if (name == "sha3-512") return HashFunction::sha3_512();
  if (name == "keccak256") return HashFunction::keccak256();
  return std::nullopt;
}

std::optional<HashFunction> with_key(const HashPlan& plan, std::span<const std::uint8_t> key) {
  return hmac_of(plan, key, {HashText::keccak_has_key});
}

HashFunction sample() { return HashFunction::hmac_sha3_256({}); }

}  // namespace

namespace detail {
extern const HashKind keccak_kind{.name = "sha3",
                                  .file = [] { return SourceFile(HASH); },
                                  .on_host = core::host_engine,
                                  .parse = parse,
                                  .spellings = "sha3-256, sha3-512, keccak256",
                                  .sample = sample,
                                  .with_key = with_key,
                                  .takes_bits = false};
}  // namespace detail

namespace {

HashFunction sponge(const char* name, std::size_t digest_bytes, std::uint32_t padding) {
  HashPlan plan{name, &keccak_kind, digest_bytes, operations_per_block};
  plan.parameters.word[HashText::keccak_is_512] = digest_bytes == 64 ? 1 : 0;
  plan.parameters.word[HashText::keccak_first_padding_byte] = padding;
  return HashFunction(plan);
}

}  // namespace

HashFunction HashFunction::sha3_256() { return sponge("sha3-256", 32, sha3_padding); }

HashFunction HashFunction::sha3_512() { return sponge("sha3-512", 64, sha3_padding); }

HashFunction HashFunction::keccak256() { return sponge("keccak256", 32, keccak_padding); }

HashFunction HashFunction::hmac_sha3_256(std::span<const std::uint8_t> key) { return sha3_256().with_key(key); }

HashFunction HashFunction::hmac_sha3_512(std::span<const std::uint8_t> key) { return sha3_512().with_key(key); }

HashFunction HashFunction::hmac_keccak256(std::span<const std::uint8_t> key) { return keccak256().with_key(key); }

}  // namespace portakern
