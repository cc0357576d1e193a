#pragma once

// BLAKE3 on the host, as HostEngine and TreeEngine want it. A state is that of cl/blake3/hash.cl, and then a stack: a
// node for each bit that is set in the count of finished chunks, the largest first.

#include "lib/hash/plan.hpp"

namespace portakern::detail {

void start_blake3(const HashPlan& plan, HashWords& state);
void compress_blake3(const HashPlan& plan, HashWords& state, std::uint64_t first, std::span<const std::uint8_t> blocks);
std::vector<std::uint8_t> finish_blake3(const HashPlan& plan, HashWords state, std::uint64_t first,
                                        const HashWords& words, std::uint64_t bits);
void add_blake3_subtree(const HashPlan& plan, HashWords& state, std::uint64_t first_chunk, unsigned height,
                        std::span<const std::uint8_t> node);

/// The stack's node that starts at this chunk.
std::span<const std::uint32_t> blake3_stacked_node(const HashWords& state, std::uint64_t first_chunk);
/// The node of a subtree that is not the root.
HashWords blake3_node_of(const HashPlan& plan, std::uint64_t first_chunk, std::span<const std::uint8_t> bytes);

}  // namespace portakern::detail
