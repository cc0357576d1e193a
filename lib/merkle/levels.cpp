#include "lib/merkle/levels.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "lib/hash/engine.hpp"
#include "lib/recipes.hpp"

namespace portakern::detail {
namespace {

// Enough to fill a card many times over.
constexpr std::size_t most_pair_bytes = std::size_t{256} << 20;
constexpr std::size_t most_messages = std::size_t{1} << 31;

unsigned lead_bytes_of(const MerkleFunction& function) { return rules_of(function).margin != 0 ? 1 : 0; }

std::uint64_t parent_blocks(const MerkleFunction& function) {
  return function.hash().plan().blocks_for(8 * (lead_bytes_of(function) + 2 * function.node_size()));
}

// The two schemes that fix their hash have a program each, in which the compiler has worked out the padding.
bool has_own_program(const MerkleFunction& function) {
  return function.scheme() != MerkleScheme::plain &&
         function.hash().name() == MerkleFunction(function.scheme()).hash().name();
}

void launch_level(const Program& program, const MerkleFunction& function, const Nodes& below,
                  const View<std::uint8_t>& above) {
  const HashPlan& plan = function.hash().plan();
  program.launch(program.grid_for(divide_up(above.size() / function.node_size(), program.variant().word_lanes),
                                  plan.operations_for(parent_blocks(function))),
                 kernels::merkle_level{.one = 1U,
                                       .count = below.size() / function.node_size(),
                                       .words = send_words(program.device(), plan, plan.words),
                                       .below = below,
                                       .above = above});
}

bool gives_known_parent(const Program& program, const MerkleFunction& function) {
  const auto message = counting_bytes(lead_bytes_of(function) + 2 * function.node_size(), 1);
  const auto parent = program.device().allocate<std::uint8_t>(function.node_size());
  launch_level(program, function, program.device().upload(std::span(message).last(2 * function.node_size())), parent);
  return program.device().download(parent) == Hasher(function.hash()).update(message).finish();
}

void launch_pairing(const Program& program, const MerkleFunction& function, const Nodes& nodes, const Pairs& pairs) {
  const std::size_t count = nodes.size() / function.node_size();
  program.launch(
      program.grid_for(divide_up(count, 2), 20.0 * static_cast<double>(function.node_size())),
      kernels::merkle_pair_nodes{.rules = rules_of(function), .count = count, .nodes = nodes, .pairs = pairs.bytes()});
}

// A plain level's pairs are records already.
void hash_plain_level(const Device& device, const MerkleFunction& function, const Nodes& below,
                      const View<std::uint8_t>& above) {
  const std::size_t size = function.node_size();
  const std::size_t pairs = below.size() / (2 * size);
  for (std::size_t first = 0; first < pairs; first += most_messages) {
    const std::size_t count = std::min(most_messages, pairs - first);
    static_cast<void>(hash(device, function.hash(), Messages::records(below.subview(2 * size * first), count, 2 * size),
                           above.subview(size * first, size * count)));
  }
}

void hash_copied_pairs(const Device& device, const MerkleFunction& function, const Nodes& below,
                       const View<std::uint8_t>& above) {
  const Program program(device, merkle_nodes_recipe());
  const Pairs pairs(device, function, above.size() / function.node_size());
  const std::size_t slice = pairs.capacity() * function.node_size();
  for (std::size_t at = 0; at < above.size(); at += slice) {
    launch_pairing(program, function, below.subview(2 * at, std::min(2 * slice, below.size() - 2 * at)), pairs);
    pairs.hash_into(above.subview(at, std::min(slice, above.size() - at)));
  }
}

}  // namespace

Recipe merkle_recipe(MerkleScheme scheme) {
  const MerkleFunction function(scheme);
  const auto source = [function](const Variant& variant) {
    const HashPlan& plan = function.hash().plan();
    return program_text(variant, "cl/merkle/level.cl",
                        {hash_file(*plan.kind),
                         fixed_parameters(plan.parameters),
                         {"NODE_WORDS", std::to_string(plan.digest_bytes / 4)},
                         {"LEAD_BYTES", std::to_string(lead_bytes_of(function))},
                         {"PARENT_BLOCKS", std::to_string(parent_blocks(function))},
                         {"PAIRS_ODD_NODE", std::to_string(rules_of(function).pairs_odd_node)}});
  };
  return {scheme == MerkleScheme::bitcoin ? "merkle" : "merkle-rfc6962", source,
          [function](const Program& program) { return gives_known_parent(program, function); }};
}

bool pairs_known_nodes(const Program& program) {
  const Pairs pairs(program.device(), MerkleScheme::rfc6962, 1);
  launch_pairing(program, MerkleScheme::rfc6962, program.device().upload(counting_bytes(64, 2)), pairs);
  return program.device().download(pairs.bytes().subview(15)) == counting_bytes(65, 1);
}

core::MerkleRules rules_of(const MerkleFunction& function) {
  return {static_cast<std::uint32_t>(function.node_size()), function.scheme() == MerkleScheme::rfc6962 ? 16U : 0U,
          function.scheme() == MerkleScheme::bitcoin ? 1U : 0U};
}

std::size_t count_nodes(const MerkleFunction& function, std::size_t size) {
  if (size % function.node_size() != 0) {
    throw BadArgument(fmt::format("{} bytes are no whole number of {}-byte hashes", size, function.node_size()));
  }
  return size / function.node_size();
}

unsigned height_of(std::uint64_t count) { return static_cast<unsigned>(std::bit_width(count - 1)); }

void check_root_size(const MerkleFunction& function, std::size_t size) {
  if (size != function.node_size()) {
    throw BadArgument(fmt::format("the root has {} bytes, and needs {}", size, function.node_size()));
  }
}

Pairs::Pairs(const Device& device, const MerkleFunction& function, std::size_t count)
    : device_(device), function_(function), stride_(rules_of(function).margin + 2 * function.node_size()) {
  const std::size_t room =
      std::min({most_pair_bytes, device.runtime().memory_budget() / 8, device.info().largest_buffer});
  bytes_ = device.allocate<std::uint8_t>(std::max<std::size_t>(std::min(count, room / stride_), 1) * stride_);
}

void Pairs::hash_into(const View<std::uint8_t>& parents) const {
  const std::size_t size = lead_bytes_of(function_) + 2 * function_.node_size();
  const auto messages =
      Messages::records(bytes_.subview(stride_ - size), parents.size() / function_.node_size(), size, stride_);
  static_cast<void>(hash(device_, function_.hash(), messages, parents));  // No record is a bad item.
}

Nodes level_above(const Device& device, const MerkleFunction& function, const Nodes& below) {
  const std::size_t size = function.node_size();
  const std::size_t count = below.size() / size;
  const View<std::uint8_t> above = device.allocate<std::uint8_t>(divide_up(count, 2) * size);
  if (has_own_program(function)) {
    launch_level(Program(device, merkle_recipe(function.scheme())), function, below, above);
    return above;
  }
  (function.scheme() == MerkleScheme::plain ? hash_plain_level : hash_copied_pairs)(device, function, below, above);
  if (count % 2 == 1 && rules_of(function).pairs_odd_node == 0) {
    device.copy(below.subview(below.size() - size), above.subview(above.size() - size));
  }
  return above;
}

void climb(const Device& device, const MerkleFunction& function, Nodes nodes, unsigned levels,
           const View<std::uint8_t>& top) {
  for (unsigned level = 0; level < levels; ++level) nodes = level_above(device, function, nodes);
  device.copy(nodes, top);
}

}  // namespace portakern::detail
