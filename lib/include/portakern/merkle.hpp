#pragma once

// Merkle trees over SHA-256. Every node has 32 bytes, as the hash gives them; block explorers show Bitcoin's reversed.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <portakern/hash.hpp>

namespace portakern {

enum class MerkleScheme {
  /// SHA-256d throughout. A level's last odd node pairs with itself. A tree with no leaf is a BadArgument.
  bitcoin,
  /// Certificate Transparency's: a leaf is hashed after a byte of 0, and two nodes after a byte of 1. A level's last
  /// odd node moves up as it is. The root of no leaves is the SHA-256 digest of nothing.
  rfc6962,
};

using MerkleNode = std::array<std::uint8_t, 32>;

/// What turns a leaf's data into its hash.
[[nodiscard]] HashFunction merkle_leaf_function(MerkleScheme scheme);

/// The root of the leaves whose hashes lie side by side.
void merkle_root(const Device& device, MerkleScheme scheme, const View<const std::uint8_t>& leaf_hashes,
                 const View<std::uint8_t>& root);
[[nodiscard]] MerkleNode merkle_root(const Device& device, MerkleScheme scheme,
                                     std::span<const std::uint8_t> leaf_hashes);

/// The root of the leaves whose data are `leaves`, as hash() takes them. After a bad item the root is unspecified.
Verdict merkle_root(const Device& device, MerkleScheme scheme, const Messages& leaves, const View<std::uint8_t>& root);
[[nodiscard]] MerkleNode merkle_root(const Device& device, MerkleScheme scheme, const HostMessages& leaves);

/// The whole tree, a level after another: first `leaf_hashes` itself, and last the root. There is at least one leaf.
[[nodiscard]] std::vector<View<const std::uint8_t>> merkle_tree(const Device& device, MerkleScheme scheme,
                                                                const View<const std::uint8_t>& leaf_hashes);

/// The root of leaf hashes that come a few at a time. It keeps 8 MiB at most, and a node for each such piece.
class MerkleHasher {
 public:
  MerkleHasher(const Device& device, MerkleScheme scheme);

  /// After an exception, it is as it was.
  void update(std::span<const std::uint8_t> leaf_hashes);
  /// The root of all so far. More may follow.
  [[nodiscard]] MerkleNode finish() const;

 private:
  Device device_;
  MerkleScheme scheme_;
  unsigned subtree_height_;
  std::vector<std::uint8_t> subtree_roots_;
  std::vector<std::uint8_t> pending_;
  detail::Intact intact_;
};

}  // namespace portakern
