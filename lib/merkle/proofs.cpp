#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/pipeline.hpp"
#include "host/region.hpp"
#include "lib/merkle/levels.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern {

using namespace detail;

namespace {

using Tree = std::span<const Nodes>;
using Indices = View<const std::uint64_t>;

Grid grid_for(const Program& program, const MerkleFunction& function, std::size_t count) {
  return program.grid_for(count, 500 + 20 * static_cast<double>(function.node_size()));
}

void check_count(std::size_t count) {
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("a batch has {} proofs; the limit is 2^32 - 1", count));
  }
}

[[noreturn]] void refuse_index(std::size_t item) {
  throw BadArgument(fmt::format("index {} of the batch is past the tree's last leaf", item));
}

[[noreturn]] void refuse_proof(std::size_t item) {
  throw BadArgument(fmt::format("proof {} of the batch does not lead from its leaf to the root", item));
}

// Returns the count of leaves.
std::size_t check_tree(const Device& device, const MerkleFunction& function, Tree tree) {
  const std::size_t leaves = tree.empty() ? 0 : count_nodes(function, tree[0].size());
  bool is_tree = leaves > 0 && tree.size() == height_of(leaves) + 1;
  for (std::size_t level = 0; is_tree && level < tree.size(); ++level) {
    device.runtime().check_owner(tree[level].region());
    is_tree = tree[level].size() == (((leaves - 1) >> level) + 1) * function.node_size();
  }
  if (!is_tree) throw BadArgument("these are not the levels that merkle_tree gives for this function");
  return leaves;
}

// Returns the count of leaves.
std::size_t check_proving(const Device& device, const MerkleFunction& function, Tree tree, const auto& indices,
                          const auto& siblings) {
  const std::size_t leaves = check_tree(device, function, tree);
  check_count(indices.size());
  if (const std::size_t size = indices.size() * merkle_proof_size(function, leaves); siblings.size() != size) {
    throw BadArgument(
        fmt::format("the siblings have {} bytes, and {} proofs need {}", siblings.size(), indices.size(), size));
  }
  check_apart("the room for the siblings", siblings, {indices});
  for (const Nodes& level : tree) check_apart("the room for the siblings", siblings, {level});
  return leaves;
}

// The root's level adds no sibling, but it may be the only one to look at the indices.
Verdict launch_proving(const Program& program, const MerkleFunction& function, Tree tree, const Indices& indices,
                       const View<std::uint8_t>& siblings) {
  Verdict verdict(program.device(), refuse_index);
  program.device().zero(siblings);
  for (std::uint32_t level = 0; level < tree.size(); ++level) {
    program.launch(grid_for(program, function, indices.size()),
                   kernels::merkle_add_siblings{.rules = rules_of(function),
                                                .last = tree[0].size() / function.node_size() - 1,
                                                .level = level,
                                                .room = static_cast<std::uint32_t>(tree.size() - 1),
                                                .count = static_cast<std::uint32_t>(indices.size()),
                                                .nodes = tree[level],
                                                .indices = indices,
                                                .siblings = siblings,
                                                .verdict = verdict.word()});
  }
  return verdict;
}

// Returns the bytes of siblings that each proof has.
std::size_t check_verifying(const MerkleFunction& function, const auto& proofs, const auto& root, const auto& valid) {
  const std::size_t count = proofs.indices.size();
  check_count(count);
  check_root_size(function, root.size());
  if (proofs.leaf_count == 0) throw BadArgument("the tree has no leaf, so nothing can be proved of it");
  if (const std::size_t hashes = count_nodes(function, proofs.leaf_hashes.size()); hashes != count) {
    throw BadArgument(
        fmt::format("there are {} indices and {} leaf hashes; each proof has one of both", count, hashes));
  }
  const std::size_t siblings = count_nodes(function, proofs.siblings.size());
  const std::size_t room = count == 0 ? 0 : siblings / count;
  if (room * count != siblings || room > core::most_merkle_levels) {
    throw BadArgument(
        fmt::format("{} proofs have {} siblings; each must have the same count, of up to 64", count, siblings));
  }
  if (!valid.empty() && valid.size() != count) {
    throw BadArgument(fmt::format("there are {} proofs, and room for {} answers", count, valid.size()));
  }
  check_apart("the room for the answers", valid, {proofs.indices, proofs.leaf_hashes, proofs.siblings, root});
  return room * function.node_size();
}

// Some proofs of a batch, from its item `first` on.
template <class Proofs>
Proofs slice_of(const Proofs& proofs, std::size_t first, std::size_t most) {
  const std::size_t all = proofs.indices.size();
  const auto part = [&](const auto& whole) {
    const std::size_t each = whole.size() / all;
    const std::size_t size = std::min(most, all - first) * each;
    if constexpr (std::same_as<Proofs, MerkleProofs>) {
      return whole.subview(first * each, size);
    } else {
      return whole.subspan(first * each, size);
    }
  };
  return {part(proofs.leaf_hashes), part(proofs.indices), part(proofs.siblings), proofs.leaf_count};
}

// The checks of a batch's proofs, which may come in several parts.
struct Verifier {
  // Step 0 to the last of proofs that have reached `nodes`.
  void launch_step(const MerkleProofs& proofs, std::size_t first, std::uint32_t step, const Nodes& nodes,
                   const Pairs& pairs, const View<std::uint8_t>& valid) const {
    program.launch(
        grid_for(program, function, valid.size()),
        kernels::merkle_follow_proofs{.rules = rules_of(function),
                                      .last = proofs.leaf_count - 1,
                                      .step = step,
                                      .room = static_cast<std::uint32_t>(proofs.siblings.size() / nodes.size()),
                                      .first = static_cast<std::uint32_t>(first),
                                      .count = static_cast<std::uint32_t>(valid.size()),
                                      .indices = proofs.indices,
                                      .nodes = nodes,
                                      .siblings = proofs.siblings,
                                      .root = root,
                                      .pairs = pairs.bytes(),
                                      .valid = valid,
                                      .verdict = verdict.word()});
  }

  void run(const MerkleProofs& proofs, std::size_t first, const View<std::uint8_t>& valid) const {
    const Device& device = program.device();
    const Pairs pairs(device, function, proofs.indices.size());
    for (std::size_t done = 0; done < proofs.indices.size(); done += pairs.capacity()) {
      const MerkleProofs slice = slice_of(proofs, done, pairs.capacity());
      const std::size_t count = slice.indices.size();
      const View<std::uint8_t> answers =
          valid.empty() ? View<std::uint8_t>(device.allocate<std::uint8_t>(count)) : valid.subview(done, count);
      const auto parents = device.allocate<std::uint8_t>(slice.leaf_hashes.size());
      launch_step(slice, first + done, 0, slice.leaf_hashes, pairs, answers);
      for (std::uint32_t step = 1; step * parents.size() <= slice.siblings.size(); ++step) {
        pairs.hash_into(parents);
        launch_step(slice, first + done, step, parents, pairs, answers);
      }
    }
  }

  Program program;
  MerkleFunction function;
  Nodes root;
  Verdict verdict{program.device(), refuse_proof};
};

// Of two leaves, the second has the first as its proof. Its first step pairs them.
bool gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const MerkleFunction function(MerkleScheme::plain);
  const Nodes leaves = device.upload(counting_bytes(64));
  const Indices indices = device.upload(std::array<std::uint64_t, 1>{1});
  const auto siblings = device.allocate<std::uint8_t>(32);
  static_cast<void>(launch_proving(program, function, std::array{leaves, leaves.first(32)}, indices, siblings));
  const Pairs pairs(device, function, 1);
  const auto valid = device.allocate<std::uint8_t>(1);
  Verifier{program, function, leaves.first(32)}.launch_step({{}, indices, siblings, 2}, 0, 0, leaves.subview(32), pairs,
                                                            valid);
  return device.download(pairs.bytes()) == counting_bytes(64) && device.download(valid).at(0) == 1 &&
         pairs_known_nodes(program);
}

}  // namespace

Recipe detail::merkle_nodes_recipe() { return {"merkle-nodes", source_of("cl/merkle/nodes.cl"), gives_known_answer}; }

std::size_t merkle_proof_size(const MerkleFunction& function, std::uint64_t leaf_count, std::uint64_t index) {
  if (index >= leaf_count) {
    throw BadArgument(fmt::format("there is no leaf {}: the tree has {}, and the first is leaf 0", index, leaf_count));
  }
  return function.node_size() *
         core::count_siblings(rules_of(function).pairs_odd_node, index, leaf_count - 1, core::most_merkle_levels);
}

Verdict merkle_prove(const Device& device, const MerkleFunction& function, Tree tree, const Indices& indices,
                     const View<std::uint8_t>& siblings) {
  check_proving(device, function, tree, indices, siblings);
  device.runtime().check_owners(indices, siblings);
  return launch_proving(Program(device, merkle_nodes_recipe()), function, tree, indices, siblings);
}

void merkle_prove(const Device& device, const MerkleFunction& function, Tree tree,
                  std::span<const std::uint64_t> indices, std::span<std::uint8_t> siblings) {
  const std::size_t leaves = check_proving(device, function, tree, indices, siblings);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= leaves) refuse_index(i);
  }
  const Program program(device, merkle_nodes_recipe());
  const std::size_t size = merkle_proof_size(function, leaves);
  Pipeline pipeline(device);
  const std::size_t chunk = pipeline.chunk_size(size + 8) / (size + 8);
  for (std::size_t first = 0; first < indices.size(); first += chunk) {
    const std::size_t count = std::min(chunk, indices.size() - first);
    pipeline.push({std::as_bytes(indices.subspan(first, count))},
                  std::as_writable_bytes(siblings.subspan(first * size, count * size)),
                  [&](std::span<const Nodes> inputs, const View<std::uint8_t>& output) {
                    static_cast<void>(launch_proving(program, function, tree, inputs[0].as<std::uint64_t>(), output));
                  });
  }
  pipeline.finish();
}

Verdict merkle_verify(const Device& device, const MerkleFunction& function, const MerkleProofs& proofs,
                      const Nodes& root, const View<std::uint8_t>& valid) {
  check_verifying(function, proofs, root, valid);
  device.runtime().check_owners(proofs.indices, proofs.leaf_hashes, proofs.siblings, root, valid);
  const Verifier verifier{Program(device, merkle_nodes_recipe()), function, root};
  verifier.run(proofs, 0, valid);
  return verifier.verdict;
}

void merkle_verify(const Device& device, const MerkleFunction& function, const HostMerkleProofs& proofs,
                   std::span<const std::uint8_t> root, std::span<std::uint8_t> valid) {
  const std::size_t item_size = check_verifying(function, proofs, root, valid) + function.node_size() + 8;
  const Verifier verifier{Program(device, merkle_nodes_recipe()), function, device.upload(root)};
  Pipeline pipeline(device);
  const std::size_t chunk = pipeline.chunk_size(item_size) / item_size;
  for (std::size_t first = 0; first < proofs.indices.size(); first += chunk) {
    const HostMerkleProofs slice = slice_of(proofs, first, chunk);
    pipeline.push(
        {std::as_bytes(slice.indices), std::as_bytes(slice.leaf_hashes), std::as_bytes(slice.siblings)},
        std::as_writable_bytes(valid.empty() ? valid : valid.subspan(first, slice.indices.size())),
        [&](std::span<const Nodes> inputs, const View<std::uint8_t>& output) {
          verifier.run({inputs[1], inputs[0].as<std::uint64_t>(), inputs[2], proofs.leaf_count}, first, output);
        });
  }
  pipeline.finish();
  if (valid.empty()) verifier.verdict.check();
}

}  // namespace portakern
