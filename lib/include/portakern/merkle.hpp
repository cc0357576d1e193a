#pragma once

// Merkle trees and inclusion proofs. A node is a digest, as the hash gives it; block explorers show Bitcoin's reversed.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <portakern/hash.hpp>

namespace portakern {

enum class MerkleScheme {
  /// As `plain`, but a level's last odd node pairs with itself.
  bitcoin,
  /// Certificate Transparency's. As `plain`, but a leaf is hashed after a byte of 0, and two nodes after a byte of 1.
  /// The root of no leaves is the digest of nothing.
  rfc6962,
  /// A leaf is the hash of its data, and a node that of its two children. A level's last odd node moves up as it is. A
  /// tree with no leaf is a BadArgument.
  plain,
};

/// A scheme with its hash. A scheme alone stands for one over SHA-256 or, Bitcoin's, over SHA-256d.
class MerkleFunction {
 public:
  MerkleFunction(MerkleScheme scheme);
  /// A digest of over 64 bytes is a LimitExceeded.
  MerkleFunction(MerkleScheme scheme, const HashFunction& hash);

  [[nodiscard]] MerkleScheme scheme() const { return scheme_; }
  [[nodiscard]] const HashFunction& hash() const { return hash_; }
  [[nodiscard]] std::size_t node_size() const { return hash_.digest_size(); }

 private:
  MerkleScheme scheme_;
  HashFunction hash_;
};

/// A node of a scheme's own hash.
using MerkleNode = std::array<std::uint8_t, 32>;

/// What turns a leaf's data into its hash.
[[nodiscard]] HashFunction merkle_leaf_function(const MerkleFunction& function);

/// The root of the leaves whose hashes lie side by side.
void merkle_root(const Device& device, const MerkleFunction& function, const View<const std::uint8_t>& leaf_hashes,
                 const View<std::uint8_t>& root);
[[nodiscard]] std::vector<std::uint8_t> merkle_root(const Device& device, const MerkleFunction& function,
                                                    std::span<const std::uint8_t> leaf_hashes);
[[nodiscard]] MerkleNode merkle_root(const Device& device, MerkleScheme scheme,
                                     std::span<const std::uint8_t> leaf_hashes);

/// The root of the leaves whose data are `leaves`, as hash() takes them. After a bad item the root is unspecified.
Verdict merkle_root(const Device& device, const MerkleFunction& function, const Messages& leaves,
                    const View<std::uint8_t>& root);
[[nodiscard]] std::vector<std::uint8_t> merkle_root(const Device& device, const MerkleFunction& function,
                                                    const HostMessages& leaves);
[[nodiscard]] MerkleNode merkle_root(const Device& device, MerkleScheme scheme, const HostMessages& leaves);

/// The whole tree, a level after another: first `leaf_hashes` itself, and last the root. There is at least one leaf.
[[nodiscard]] std::vector<View<const std::uint8_t>> merkle_tree(const Device& device, const MerkleFunction& function,
                                                                const View<const std::uint8_t>& leaf_hashes);

/// The bytes of a leaf's proof: the siblings on its way up, the lowest first. A node that moves up as it is has none,
/// and one that pairs with itself is its own. No proof is longer than that of leaf 0.
[[nodiscard]] std::size_t merkle_proof_size(const MerkleFunction& function, std::uint64_t leaf_count,
                                            std::uint64_t index = 0);

/// The proofs of fewer than 2^32 leaves of a merkle_tree(), each followed by zeros up to the longest one's size. An
/// index past the last leaf is a bad item, and gets zeros. `siblings` lies apart from the inputs.
Verdict merkle_prove(const Device& device, const MerkleFunction& function,
                     std::span<const View<const std::uint8_t>> tree, const View<const std::uint64_t>& indices,
                     const View<std::uint8_t>& siblings);
/// A bad item is a BadArgument, before anything is written.
void merkle_prove(const Device& device, const MerkleFunction& function, std::span<const View<const std::uint8_t>> tree,
                  std::span<const std::uint64_t> indices, std::span<std::uint8_t> siblings);

/// Fewer than 2^32 claims that a tree of `leaf_count` leaves has these hashes at these indices. Each has the same share
/// of `siblings`, of up to 64 nodes: its proof, and then zeros.
struct MerkleProofs {
  View<const std::uint8_t> leaf_hashes{};
  View<const std::uint64_t> indices{};
  View<const std::uint8_t> siblings{};
  std::uint64_t leaf_count = 0;
};

struct HostMerkleProofs {
  std::span<const std::uint8_t> leaf_hashes{};
  std::span<const std::uint64_t> indices{};
  std::span<const std::uint8_t> siblings{};
  std::uint64_t leaf_count = 0;
};

/// `valid` is empty, or lies apart from the inputs and gets 1 or 0 for each proof. All are judged. Then the first that
/// does not lead to `root` is a BadArgument: from the verdict's check(), or from a call on host spans without `valid`.
Verdict merkle_verify(const Device& device, const MerkleFunction& function, const MerkleProofs& proofs,
                      const View<const std::uint8_t>& root, const View<std::uint8_t>& valid = {});
void merkle_verify(const Device& device, const MerkleFunction& function, const HostMerkleProofs& proofs,
                   std::span<const std::uint8_t> root, std::span<std::uint8_t> valid = {});

/// The root of leaf hashes that come a few at a time. It keeps 8 MiB at most, and a node for each such piece.
class MerkleHasher {
 public:
  /// With a `proved_leaf`, it also keeps the piece that has that leaf.
  MerkleHasher(const Device& device, const MerkleFunction& function, std::optional<std::uint64_t> proved_leaf = {});

  /// After an exception, it is as it was.
  void update(std::span<const std::uint8_t> leaf_hashes);

  /// Of all so far. More may follow.
  [[nodiscard]] std::vector<std::uint8_t> root() const;
  /// The same, where a node has 32 bytes.
  [[nodiscard]] MerkleNode finish() const;
  /// The siblings of the proved leaf among all so far. If that has not come, this is a BadArgument.
  [[nodiscard]] std::vector<std::uint8_t> proof() const;

 private:
  [[nodiscard]] std::uint64_t leaf_count() const;
  [[nodiscard]] std::vector<std::uint8_t> top_nodes() const;

  Device device_;
  MerkleFunction function_;
  std::optional<std::uint64_t> proved_leaf_;
  unsigned subtree_height_;
  std::vector<std::uint8_t> subtree_roots_;
  std::vector<std::uint8_t> pending_;
  std::vector<std::uint8_t> proved_subtree_;
  detail::Intact intact_;
};

}  // namespace portakern
