#pragma once

#include <portakern/hash.hpp>

#include "lib/hash/plan.hpp"

namespace portakern::detail {

/// Whether messages of up to `longest` bytes are one block each, and so many that a table of paddings repays its
/// making.
bool suits_short_kernel(const Device& device, const HashPlan& plan, std::size_t count, std::size_t longest);

/// The size of the longest message that is one block.
std::size_t longest_single_block(const HashPlan& plan);

/// Hashes the messages of up to `longest` bytes, in such a batch with no bit lengths. `words` are the plan's. The word
/// that it gives becomes 1 if a longer one is left.
View<std::uint32_t> hash_single_blocks(const Device& device, const HashPlan& plan,
                                       const View<const std::uint32_t>& words, const Messages::Parts& messages,
                                       std::size_t longest, const View<std::uint8_t>& digests, const Verdict& verdict);

}  // namespace portakern::detail
