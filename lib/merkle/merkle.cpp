#include <portakern/merkle.hpp>

#include <fmt/format.h>

#include "host/region.hpp"
#include "host/runtime.hpp"
#include "lib/hash/plan.hpp"
#include "lib/merkle/levels.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::size_t longest_node = 64;

MerkleHasher hasher_of(const Device& device, const MerkleFunction& function,
                       std::span<const std::uint8_t> leaf_hashes) {
  MerkleHasher hasher(device, function);
  hasher.update(leaf_hashes);
  return hasher;
}

}  // namespace

MerkleFunction::MerkleFunction(MerkleScheme scheme)
    : MerkleFunction(scheme, scheme == MerkleScheme::bitcoin ? HashFunction::sha256d() : HashFunction::sha256()) {}

MerkleFunction::MerkleFunction(MerkleScheme scheme, const HashFunction& hash) : scheme_(scheme), hash_(hash) {
  if (node_size() > longest_node) {
    throw LimitExceeded(fmt::format("{} has digests of {} bytes; for a Merkle tree the limit is {}", hash.name(),
                                    node_size(), longest_node));
  }
}

HashFunction merkle_leaf_function(const MerkleFunction& function) {
  if (function.scheme() != MerkleScheme::rfc6962) return function.hash();
  HashPlan plan = function.hash().plan();
  plan.lead_bytes = 1;
  plan.name = plan.name == "sha256" ? "rfc6962-leaf" : "rfc6962-leaf-" + plan.name;
  return HashFunction(plan);
}

void merkle_root(const Device& device, const MerkleFunction& function, const Nodes& leaf_hashes,
                 const View<std::uint8_t>& root) {
  check_root_size(function, root.size());
  check_overlap(leaf_hashes, root);
  if (const std::size_t count = count_nodes(function, leaf_hashes.size())) {
    return climb(device, function, leaf_hashes, height_of(count), root);
  }
  if (function.scheme() != MerkleScheme::rfc6962)
    throw BadArgument("there is no leaf; only RFC 6962's tree may have none");
  device.copy(device.runtime().send<std::uint8_t>(Hasher(function.hash()).finish()), root);
}

std::vector<std::uint8_t> merkle_root(const Device& device, const MerkleFunction& function,
                                      std::span<const std::uint8_t> leaf_hashes) {
  return hasher_of(device, function, leaf_hashes).root();
}

MerkleNode merkle_root(const Device& device, MerkleScheme scheme, std::span<const std::uint8_t> leaf_hashes) {
  return hasher_of(device, scheme, leaf_hashes).finish();
}

Verdict merkle_root(const Device& device, const MerkleFunction& function, const Messages& leaves,
                    const View<std::uint8_t>& root) {
  const auto hashes = device.allocate<std::uint8_t>(bytes_of(leaves.count(), function.node_size()));
  Verdict verdict = hash(device, merkle_leaf_function(function), leaves, hashes);
  merkle_root(device, function, hashes, root);
  return verdict;
}

std::vector<std::uint8_t> merkle_root(const Device& device, const MerkleFunction& function,
                                      const HostMessages& leaves) {
  return hasher_of(device, function, hash(device, merkle_leaf_function(function), leaves)).root();
}

MerkleNode merkle_root(const Device& device, MerkleScheme scheme, const HostMessages& leaves) {
  return hasher_of(device, scheme, hash(device, merkle_leaf_function(scheme), leaves)).finish();
}

std::vector<Nodes> merkle_tree(const Device& device, const MerkleFunction& function, const Nodes& leaf_hashes) {
  if (count_nodes(function, leaf_hashes.size()) == 0) throw BadArgument("there is no leaf; a tree has at least one");
  device.runtime().check_owner(leaf_hashes.region());
  std::vector<Nodes> levels{leaf_hashes};
  while (levels.back().size() > function.node_size()) levels.push_back(level_above(device, function, levels.back()));
  return levels;
}

}  // namespace portakern
