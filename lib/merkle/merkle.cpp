#include <portakern/merkle.hpp>

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "kernels/merkle.hpp"
#include "lib/hash/engine.hpp"
#include "lib/recipes.hpp"

namespace portakern {

using namespace detail;

namespace {

using Nodes = View<const std::uint8_t>;
constexpr std::size_t node_size = sizeof(MerkleNode);

struct Rules {
  std::string_view program;
  HashFunction (*function)();
  unsigned lead_bytes;  // 1 if a byte of 0 goes before a leaf's data, and one of 1 before two nodes.
  bool pairs_odd_node;
};

const Rules& rules_of(MerkleScheme scheme) {
  static constexpr Rules bitcoin{"merkle", HashFunction::sha256d, 0, true};
  static constexpr Rules rfc6962{"merkle-rfc6962", HashFunction::sha256, 1, false};
  return scheme == MerkleScheme::bitcoin ? bitcoin : rfc6962;
}

std::uint64_t parent_blocks(MerkleScheme scheme, const HashPlan& plan) {
  return plan.blocks_for(8 * (rules_of(scheme).lead_bytes + 2 * plan.digest_bytes));
}

std::size_t count_of(std::size_t size) {
  if (size % node_size != 0) throw BadArgument(fmt::format("{} bytes are no whole number of 32-byte hashes", size));
  return size / node_size;
}

unsigned height_of(std::size_t size) { return static_cast<unsigned>(std::bit_width(count_of(size) - 1)); }

Nodes level_above(const Program& program, MerkleScheme scheme, const Nodes& below) {
  const std::uint64_t count = below.size() / node_size;
  const std::size_t parents = divide_up(count, 2);
  const auto above = program.device().allocate<std::uint8_t>(parents * node_size);
  const HashPlan plan = rules_of(scheme).function().plan();
  program.launch(program.grid_for(divide_up(parents, program.variant().word_lanes),
                                  plan.operations_for(parent_blocks(scheme, plan))),
                 kernels::merkle_level{.one = 1U,
                                       .count = count,
                                       .words = send_words(program.device(), plan, plan.words),
                                       .below = below,
                                       .above = above});
  return above;
}

// A part of a larger tree may have to go higher than its own root.
void climb(const Device& device, MerkleScheme scheme, Nodes nodes, unsigned levels, const View<std::uint8_t>& top) {
  for (unsigned level = 0; level < levels; ++level)
    nodes = level_above(Program(device, merkle_recipe(scheme)), scheme, nodes);
  device.copy(nodes, top);
}

// Appends the top of each subtree of that height.
void add_subtrees(const Device& device, MerkleScheme scheme, std::span<const std::uint8_t> leaves, unsigned height,
                  std::vector<std::uint8_t>& tops) {
  const std::size_t subtree_size = node_size << height;
  std::vector<MerkleNode> added(divide_up(leaves.size(), subtree_size));
  Pipeline pipeline(device);
  for (std::size_t i = 0; i < added.size(); ++i) {
    const auto rest = leaves.subspan(i * subtree_size);
    pipeline.push({std::as_bytes(rest.first(std::min(subtree_size, rest.size())))},
                  std::as_writable_bytes(std::span(added[i])),
                  [&](auto inputs, const auto& top) { climb(device, scheme, inputs[0], height, top); });
  }
  pipeline.finish();
  for (const MerkleNode& top : added) tops.insert(tops.end(), top.begin(), top.end());
}

bool gives_known_answer(const Program& program, MerkleScheme scheme) {
  const Rules& rules = rules_of(scheme);
  const auto message = counting_bytes(rules.lead_bytes + 2 * node_size, 1);
  const Nodes leaves = program.device().upload(std::span(message).last(2 * node_size));
  return program.device().download(level_above(program, scheme, leaves)) ==
         Hasher(rules.function()).update(message).finish();
}

}  // namespace

Recipe detail::merkle_recipe(MerkleScheme scheme) {
  const auto source = [scheme](const Variant& variant) {
    const Rules& rules = rules_of(scheme);
    const HashPlan plan = rules.function().plan();
    return program_text(variant, "cl/merkle/level.cl",
                        {hash_file(*plan.kind),
                         fixed_parameters(plan.parameters),
                         {"NODE_WORDS", std::to_string(plan.digest_bytes / 4)},
                         {"LEAD_BYTES", std::to_string(rules.lead_bytes)},
                         {"PARENT_BLOCKS", std::to_string(parent_blocks(scheme, plan))},
                         {"PAIRS_ODD_NODE", std::to_string(rules.pairs_odd_node ? 1 : 0)}});
  };
  return {std::string(rules_of(scheme).program), source,
          [scheme](const Program& program) { return gives_known_answer(program, scheme); }};
}

HashFunction merkle_leaf_function(MerkleScheme scheme) {
  HashPlan plan = rules_of(scheme).function().plan();
  plan.lead_bytes = rules_of(scheme).lead_bytes;
  if (scheme == MerkleScheme::rfc6962) plan.name = "rfc6962-leaf";
  return HashFunction(plan);
}

void merkle_root(const Device& device, MerkleScheme scheme, const Nodes& leaf_hashes, const View<std::uint8_t>& root) {
  if (root.size() != node_size) throw BadArgument(fmt::format("the root has {} bytes, and needs 32", root.size()));
  check_overlap(leaf_hashes, root);
  if (!leaf_hashes.empty()) return climb(device, scheme, leaf_hashes, height_of(leaf_hashes.size()), root);
  if (scheme == MerkleScheme::bitcoin) throw BadArgument("there is no leaf; a Bitcoin Merkle tree has at least one");
  device.copy(device.runtime().send<std::uint8_t>(Hasher(rules_of(scheme).function()).finish()), root);
}

MerkleNode merkle_root(const Device& device, MerkleScheme scheme, std::span<const std::uint8_t> leaf_hashes) {
  MerkleHasher hasher(device, scheme);
  hasher.update(leaf_hashes);
  return hasher.finish();
}

Verdict merkle_root(const Device& device, MerkleScheme scheme, const Messages& leaves, const View<std::uint8_t>& root) {
  const auto hashes = device.allocate<std::uint8_t>(bytes_of(leaves.count(), node_size));
  Verdict verdict = hash(device, merkle_leaf_function(scheme), leaves, hashes);
  merkle_root(device, scheme, hashes, root);
  return verdict;
}

MerkleNode merkle_root(const Device& device, MerkleScheme scheme, const HostMessages& leaves) {
  return merkle_root(device, scheme, std::span<const std::uint8_t>(hash(device, merkle_leaf_function(scheme), leaves)));
}

std::vector<Nodes> merkle_tree(const Device& device, MerkleScheme scheme, const Nodes& leaf_hashes) {
  if (count_of(leaf_hashes.size()) == 0) throw BadArgument("there is no leaf; a tree has at least one");
  device.runtime().check_owner(leaf_hashes.region());
  std::vector<Nodes> levels{leaf_hashes};
  while (levels.back().size() > node_size) {
    levels.push_back(level_above(Program(device, merkle_recipe(scheme)), scheme, levels.back()));
  }
  return levels;
}

MerkleHasher::MerkleHasher(const Device& device, MerkleScheme scheme)
    : device_(device),
      scheme_(scheme),
      subtree_height_(height_of(std::bit_floor(Pipeline(device).chunk_size(2 * node_size)))) {}

void MerkleHasher::update(std::span<const std::uint8_t> leaf_hashes) {
  intact_.check();
  count_of(leaf_hashes.size());
  const std::size_t subtree_size = node_size << subtree_height_;
  const auto filling = leaf_hashes.first(std::min(subtree_size - pending_.size(), leaf_hashes.size()));
  const auto others = leaf_hashes.subspan(filling.size());
  const auto rest = others.last(others.size() % subtree_size);
  const std::size_t pending_before = pending_.size();
  const std::size_t roots_before = subtree_roots_.size();
  pending_.insert(pending_.end(), filling.begin(), filling.end());
  if (pending_.size() < subtree_size) return;
  try {
    add_subtrees(device_, scheme_, pending_, subtree_height_, subtree_roots_);
    add_subtrees(device_, scheme_, others.first(others.size() - rest.size()), subtree_height_, subtree_roots_);
  } catch (...) {
    pending_.resize(pending_before);
    subtree_roots_.resize(roots_before);
    throw;
  }
  pending_.assign(rest.begin(), rest.end());
}

MerkleNode MerkleHasher::finish() const {
  intact_.check();
  std::vector<std::uint8_t> tops = subtree_roots_;
  if (!tops.empty()) add_subtrees(device_, scheme_, pending_, subtree_height_, tops);
  const auto on_device = device_.allocate<std::uint8_t>(node_size);
  merkle_root(device_, scheme_, device_.upload(tops.empty() ? pending_ : tops), on_device);
  MerkleNode root{};
  device_.copy(on_device, std::span(root));
  return root;
}

}  // namespace portakern
