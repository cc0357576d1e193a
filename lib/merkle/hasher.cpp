// MerkleHasher: the leaves are cut into subtrees of one height, and the tops of those are the leaves of an upper tree.

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "lib/merkle/levels.hpp"

namespace portakern {

using namespace detail;

namespace {

using Bytes = std::vector<std::uint8_t>;

void append(std::span<const std::uint8_t> more, Bytes& bytes) { bytes.insert(bytes.end(), more.begin(), more.end()); }

// Appends the top of each subtree of that height.
void add_subtrees(const Device& device, const MerkleFunction& function, std::span<const std::uint8_t> leaves,
                  unsigned height, Bytes& tops) {
  const std::size_t size = function.node_size();
  const std::size_t subtree_size = size << height;
  Bytes added(divide_up(leaves.size(), subtree_size) * size);
  Pipeline pipeline(device);
  for (std::size_t i = 0; i * size < added.size(); ++i) {
    const auto rest = leaves.subspan(i * subtree_size);
    pipeline.push({std::as_bytes(rest.first(std::min(subtree_size, rest.size())))},
                  std::as_writable_bytes(std::span(added).subspan(i * size, size)),
                  [&](auto inputs, const auto& top) { climb(device, function, inputs[0], height, top); });
  }
  pipeline.finish();
  append(added, tops);
}

// Appends the siblings on the way from one of the leaves to the node that is `levels` above them.
void add_siblings(const Device& device, const MerkleFunction& function, const Bytes& leaves, std::uint64_t index,
                  unsigned levels, Bytes& proof) {
  const std::size_t size = function.node_size();
  Nodes nodes = device.upload(leaves);
  for (; levels > 0; --levels, index /= 2, nodes = level_above(device, function, nodes)) {
    const std::uint64_t last = nodes.size() / size - 1;
    if ((index ^ 1) > last && rules_of(function).pairs_odd_node == 0) continue;
    append(device.download(nodes.subview(std::min(index ^ 1, last) * size, size)), proof);
  }
}

}  // namespace

MerkleHasher::MerkleHasher(const Device& device, const MerkleFunction& function,
                           std::optional<std::uint64_t> proved_leaf)
    : device_(device),
      function_(function),
      proved_leaf_(proved_leaf),
      subtree_height_(
          height_of(std::bit_floor(Pipeline(device).chunk_size(2 * function.node_size()) / function.node_size()))) {}

void MerkleHasher::update(std::span<const std::uint8_t> leaf_hashes) {
  intact_.check();
  const std::size_t count = count_nodes(function_, leaf_hashes.size());
  const std::size_t size = function_.node_size();
  const std::size_t subtree_size = size << subtree_height_;
  const auto filling = leaf_hashes.first(std::min(subtree_size - pending_.size(), leaf_hashes.size()));
  const auto others = leaf_hashes.subspan(filling.size());
  const auto rest = others.last(others.size() % subtree_size);
  const std::size_t pending_before = pending_.size();
  const std::size_t roots_before = subtree_roots_.size();
  const std::size_t proved_before = proved_subtree_.size();
  try {
    if (proved_leaf_ && proved_before < subtree_size) {
      const std::uint64_t wanted = (*proved_leaf_ >> subtree_height_ << subtree_height_) + proved_before / size;
      const auto kept = leaf_hashes.subspan(std::min<std::uint64_t>(wanted - leaf_count(), count) * size);
      append(kept.first(std::min(subtree_size - proved_before, kept.size())), proved_subtree_);
    }
    append(filling, pending_);
    if (pending_.size() < subtree_size) return;
    add_subtrees(device_, function_, pending_, subtree_height_, subtree_roots_);
    add_subtrees(device_, function_, others.first(others.size() - rest.size()), subtree_height_, subtree_roots_);
  } catch (...) {
    pending_.resize(pending_before);
    subtree_roots_.resize(roots_before);
    proved_subtree_.resize(proved_before);
    throw;
  }
  pending_.assign(rest.begin(), rest.end());
}

std::uint64_t MerkleHasher::leaf_count() const {
  return ((subtree_roots_.size() << subtree_height_) + pending_.size()) / function_.node_size();
}

// The leaves themselves, while they make no whole subtree.
Bytes MerkleHasher::top_nodes() const {
  if (subtree_roots_.empty()) return pending_;
  Bytes tops = subtree_roots_;
  add_subtrees(device_, function_, pending_, subtree_height_, tops);
  return tops;
}

Bytes MerkleHasher::root() const {
  intact_.check();
  const auto top = device_.allocate<std::uint8_t>(function_.node_size());
  merkle_root(device_, function_, device_.upload(top_nodes()), top);
  return device_.download(top);
}

MerkleNode MerkleHasher::finish() const {
  MerkleNode node{};
  if (function_.node_size() != node.size()) {
    throw BadArgument(fmt::format("the root has {} bytes, so it is no MerkleNode; call root()", function_.node_size()));
  }
  std::ranges::copy(root(), node.begin());
  return node;
}

Bytes MerkleHasher::proof() const {
  intact_.check();
  if (!proved_leaf_) throw BadArgument("this MerkleHasher was given no leaf to prove");
  Bytes siblings;
  siblings.reserve(merkle_proof_size(function_, leaf_count(), *proved_leaf_));  // This refuses a leaf past the end.
  const unsigned height = height_of(leaf_count());
  const std::uint64_t subtree = *proved_leaf_ >> subtree_height_;
  add_siblings(device_, function_, proved_subtree_, *proved_leaf_ - (subtree << subtree_height_),
               std::min(height, subtree_height_), siblings);
  if (height > subtree_height_)
    add_siblings(device_, function_, top_nodes(), subtree, height - subtree_height_, siblings);
  return siblings;
}

}  // namespace portakern
