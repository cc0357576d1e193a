#pragma once

#include <portakern/hash.hpp>

#include "lib/hash/plan.hpp"
#include "lib/messages/layout.hpp"

namespace portakern::detail {

/// A message of `size` bytes has (size + this) / block_bytes + 1 blocks, or one fewer.
unsigned overhead_of(const HashPlan& plan);

/// The size of the longest message that one lane takes whole, in one launch. Any longer one is called long.
std::size_t longest_short_message(const Device& device, const HashPlan& plan);

inline core::HashLayout layout_of(const HashPlan& plan, const Messages::Parts& messages) {
  return layout_of(messages, plan.kind->takes_bits);
}

void check_digests_size(const HashFunction& function, std::size_t count, std::size_t size);

/// hash(), for an output that overlaps nothing. `words` are the function's, on the device.
Verdict hash_batch(const Device& device, const HashFunction& function, const View<const std::uint32_t>& words,
                   const Messages::Parts& messages, const View<std::uint8_t>& digests);

}  // namespace portakern::detail
