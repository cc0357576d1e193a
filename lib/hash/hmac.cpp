// HMAC's key, after RFC 2104, for any hash that nests.

#include "lib/hash/state.hpp"

namespace portakern::detail {

HashFunction hmac_of(HashPlan plan, std::span<const std::uint8_t> key, std::initializer_list<unsigned> flags) {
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
  for (const unsigned flag : flags) plan.parameters.word[flag] = 1;
  return HashFunction(plan);
}

}  // namespace portakern::detail
