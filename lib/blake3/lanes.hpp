#pragma once

#include "lib/hash/plan.hpp"

namespace portakern::detail {

inline constexpr std::size_t blake3_node_words = 8;

/// The chunks that a core of the host hashes side by side, in the lanes of its vectors.
inline constexpr std::size_t blake3_host_lanes = 16;

/// The node of a subtree that is not the root, and whose count of chunks is a power of two, blake3_host_lanes at least.
HashWords blake3_node_by_lanes(const HashPlan& plan, std::uint64_t first_chunk, std::span<const std::uint8_t> bytes);

}  // namespace portakern::detail
