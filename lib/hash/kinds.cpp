// The list of hashes. Each gets batches, streams, search, its names, the self-test and every portability check by this.

#include <array>

#include "lib/hash/plan.hpp"

namespace portakern::detail {

extern const HashKind sha256_kind, sha512_kind, keccak_kind, blake3_kind, cubehash_kind, x11_kind;

std::span<const HashKind* const> hash_kinds() {
  static constexpr std::array kinds{&sha256_kind, &sha512_kind, &keccak_kind, &blake3_kind, &cubehash_kind, &x11_kind};
  return kinds;
}

}  // namespace portakern::detail
