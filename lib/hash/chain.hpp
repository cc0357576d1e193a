#pragma once

// What the engines ask of a hash that is a chain of stages, beyond cl/hash/contract.cl. The contract's text is its
// first stage, and fills a slot for each message. The later stages have programs of their own, which all engines share.

#include <portakern/hash.hpp>

#include "host/program.hpp"
#include "lib/hash/plan.hpp"

namespace portakern::core {
#include "cl/hash/slot.cl"
}

namespace portakern::detail {

/// The stages after the first.
struct ChainEngine {
  std::vector<Recipe> (*recipes)();
  /// Queues them.
  void (*on_device)(const Device& device, const View<std::uint8_t>& slots);
  void (*on_host)(std::span<std::uint8_t> slot);
};

/// A chain's first stage alone, whose digest is a whole slot.
HashPlan first_stage_of(HashPlan plan);

/// Every program that a chain runs after its first stage.
std::vector<Recipe> later_recipes(const HashKind& kind);

/// Slots for `count` messages or, where memory does not allow that, for an even share of them.
View<std::uint8_t> allocate_slots(const Device& device, std::size_t count);

/// hash_batch's work for a chain, but for the nulls.
void hash_by_chain(const Device& device, const HashPlan& plan, const View<const std::uint32_t>& words,
                   const Messages::Parts& messages, const View<std::uint8_t>& digests, const Verdict& verdict);

}  // namespace portakern::detail
