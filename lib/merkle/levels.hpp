#pragma once

// How one level of nodes becomes the next.

#include <portakern/merkle.hpp>

#include "host/program.hpp"
#include "kernels/merkle.hpp"

namespace portakern::detail {

using Nodes = View<const std::uint8_t>;

core::MerkleRules rules_of(const MerkleFunction& function);

/// Throws BadArgument unless `size` bytes are whole nodes.
std::size_t count_nodes(const MerkleFunction& function, std::size_t size);
/// The levels above `count` nodes, of which there is one at least.
unsigned height_of(std::uint64_t count);
void check_root_size(const MerkleFunction& function, std::size_t size);

/// Room for a bounded count of pairs, as cl/merkle/nodes.cl lays them out.
class Pairs {
 public:
  /// For `count` of them, or as many as the device can spare memory for.
  Pairs(const Device& device, const MerkleFunction& function, std::size_t count);

  [[nodiscard]] std::size_t capacity() const { return bytes_.size() / stride_; }
  [[nodiscard]] const View<std::uint8_t>& bytes() const { return bytes_; }
  /// As many of the first as `parents` has room for.
  void hash_into(const View<std::uint8_t>& parents) const;

 private:
  Device device_;
  MerkleFunction function_;
  std::size_t stride_;
  View<std::uint8_t> bytes_;
};

/// In new memory.
Nodes level_above(const Device& device, const MerkleFunction& function, const Nodes& below);

/// Copies the one node that is `levels` above `nodes`. A part of a larger tree may have to go higher than its own root.
void climb(const Device& device, const MerkleFunction& function, Nodes nodes, unsigned levels,
           const View<std::uint8_t>& top);

/// A part of the known answer of merkle_nodes_recipe.
bool pairs_known_nodes(const Program& program);

}  // namespace portakern::detail
