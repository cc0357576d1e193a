#pragma once

// What the engines ask of a hash that is a tree over chunks of its message, beyond cl/hash/contract.cl.

#include <optional>

#include "host/pipeline.hpp"
#include "host/program.hpp"
#include "lib/hash/state.hpp"

namespace portakern::detail {

/// Messages on a device: `jobs`, or if there are none, records.
struct Forest {
  View<const std::uint8_t> bytes;
  std::size_t count = 0;
  std::size_t longest = 0;  ///< Each record's size, or a bound on the jobs.
  std::size_t stride = 0;
  View<const std::uint64_t> jobs{};
  /// A bound on the jobs' bytes together. Without one, the call waits for the device to count them.
  std::optional<std::size_t> total{};
  /// With this, the messages are subtrees of one, whose `bytes` start at that chunk. They give nodes for digests.
  std::optional<std::uint64_t> first_chunk{};
};

struct TreeEngine {
  std::size_t chunk_bytes;  ///< The longest message that the contract's text takes.
  std::size_t node_bytes;
  std::size_t short_digest_bytes;  ///< The longest digest that it gives.
  Recipe (*recipe)();
  /// Queues the work. `words` are the plan's.
  void (*hash)(const Device& device, const HashPlan& plan, const View<const std::uint32_t>& words, const Forest& forest,
               const View<std::uint8_t>& digests);
  /// The node of a subtree of 2^8 chunks.
  HashWords (*node_on_host)(const HashPlan& plan, std::uint64_t first_chunk, std::span<const std::uint8_t> bytes);
  /// Takes 2^height chunks into a host's state, given their node.
  void (*add_subtree)(const HashPlan& plan, HashWords& state, std::uint64_t first_chunk, unsigned height,
                      std::span<const std::uint8_t> node);
  /// For a search, whose message goes on from `start` with `rest`, of which only the first `varying` bytes change. This
  /// drops the chunks after those from `rest`, and gives a plan under which that shorter message has the same digest.
  HashPlan (*fix_constant_chunks)(const HashPlan& plan, const HashState& start, std::vector<std::uint8_t>& rest,
                                  std::size_t varying);
};

/// With few bytes, a core of the host is done before the device.
inline bool suits_tree_kernels(const HashPlan& plan, std::size_t size) {
  return plan.kind->tree != nullptr && size >= 32 * plan.kind->tree->chunk_bytes;
}

/// These take bytes that suit them into a state, with the device doing all whole chunks but the last.
void update_tree(HashState& state, const Device& device, const View<const std::uint8_t>& bytes);
void update_tree(HashState& state, const Device& device, Pipeline& pipeline, std::span<const std::uint8_t> bytes);

}  // namespace portakern::detail
