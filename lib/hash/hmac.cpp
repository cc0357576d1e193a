// HMAC's key, after RFC 2104, for any hash that nests.

#include "lib/hash/state.hpp"

namespace portakern::detail {

void add_hmac_key(HashPlan& plan, std::span<const std::uint8_t> key) {
  const HashFunction plain(plan);
  Wiped<std::uint8_t> block;
  block.reserve(plan.block_bytes());
  if (key.size() > plan.block_bytes()) {
    std::vector<std::uint8_t> digest = Hasher(plain).update(key).finish();
    block.assign(digest.begin(), digest.end());
    wipe(std::span(digest));
  } else {
    block.assign(key.begin(), key.end());
  }
  block.resize(plan.block_bytes());

  for (const int change : {0x36, 0x36 ^ 0x5c}) {  // To the inner pad, and from there to the outer.
    for (std::uint8_t& byte : block) byte ^= static_cast<std::uint8_t>(change);
    HashState state(plain);
    state.update(block);
    plan.words.insert(plan.words.end(), state.words().begin(), state.words().end());
  }
  plan.name = "hmac-" + plan.name;
  plan.has_key = true;
  plan.finish_operations += plan.block_operations;
}

}  // namespace portakern::detail
