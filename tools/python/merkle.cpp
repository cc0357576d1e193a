#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <portakern/merkle.hpp>

#include "tools/python/batch.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

using Name = std::optional<std::string_view>;

MerkleScheme scheme_named(std::string_view name) {
  if (name == "rfc6962") return MerkleScheme::rfc6962;
  if (name == "bitcoin") return MerkleScheme::bitcoin;
  if (name == "plain") return MerkleScheme::plain;
  throw BadArgument(fmt::format("'{}' is no Merkle scheme; give rfc6962, bitcoin or plain", name));
}

MerkleFunction function_of(std::string_view scheme, const Name& hash) {
  return hash ? MerkleFunction(scheme_named(scheme), HashFunction::parse(*hash)) : scheme_named(scheme);
}

// `hashed` leaves are one buffer of hashes.
Input hashes_of(Call& call, const MerkleFunction& function, nb::handle leaves, bool hashed) {
  refuse_text(leaves, "the leaves");
  if (hashed) return read_input(call, leaves, "the leaves' hashes");
  const Batch batch = read_batch(call, leaves, "the leaves");
  if (batch.validity.null_count() > 0) throw BadArgument("a leaf is null, and a tree has no place for that");
  const auto hashes = std::make_shared<Output>(call.allocate(total_size(batch.count, function.node_size())));
  call.hold(hashes);
  call.run([&, &device = call.device()](auto side) {
    return hash(device, merkle_leaf_function(function), batch.on(side), side(*hashes));
  });
  return hashes->device ? Input{.view = hashes->view} : Input{hashes->host};
}

std::vector<std::uint64_t> indices_of(nb::handle indices) {
  std::vector<std::uint64_t> all;
  for (const nb::handle index : items_of(indices)) all.push_back(count_of(index, "an index"));
  return all;
}

nb::bytes root_of(nb::handle leaves, std::string_view scheme, const Name& hash, bool hashed, nb::handle device) {
  const MerkleFunction function = function_of(scheme, hash);
  Call call(device);
  const Input hashes = hashes_of(call, function, leaves, hashed);
  const Output root = call.allocate(function.node_size());
  call.run([&, &chosen = call.device()](auto side) {
    if constexpr (std::is_same_v<decltype(side), OnHost>) {
      std::ranges::copy(merkle_root(chosen, function, side(hashes)), root.host.begin());
    } else {
      merkle_root(chosen, function, side(hashes), root.view);
    }
  });
  return bytes_object(on_host(root).host);
}

nb::list prove(nb::handle leaves, nb::handle indices, std::string_view scheme, const Name& hash, bool hashed,
               nb::handle device) {
  const MerkleFunction function = function_of(scheme, hash);
  const auto proved = indices_of(indices);
  Call call(device);
  const Input hashes = hashes_of(call, function, leaves, hashed);
  const std::size_t leaf_count = hashes.size() / function.node_size();
  const std::size_t longest = merkle_proof_size(function, leaf_count);
  std::vector<std::uint8_t> siblings(total_size(proved.size(), longest));
  call.run([&, &chosen = call.device()](auto /*side*/) {
    merkle_prove(chosen, function, merkle_tree(chosen, function, OnDevice{chosen}(hashes)), proved, siblings);
  });
  nb::list proofs;
  for (std::size_t i = 0; i < proved.size(); ++i)
    proofs.append(
        bytes_object(Bytes(siblings).subspan(i * longest, merkle_proof_size(function, leaf_count, proved[i]))));
  return proofs;
}

nb::list verify(nb::handle leaves, nb::handle indices, nb::handle proofs, nb::handle leaf_count, nb::handle root,
                std::string_view scheme, const Name& hash, bool hashed, nb::handle device) {
  const MerkleFunction function = function_of(scheme, hash);
  const std::uint64_t count = count_of(leaf_count, "leaf_count");
  const auto proved = indices_of(indices);
  const nb::tuple given = items_of(proofs);
  if (given.size() != proved.size())
    throw BadArgument(fmt::format("there are {} proofs for {} indices", given.size(), proved.size()));
  Call call(device);
  const Bytes top = read_binary(call, root, "the root");
  const std::size_t longest = merkle_proof_size(function, count);
  std::vector<std::uint8_t> siblings(total_size(proved.size(), longest));
  std::vector<bool> fits(proved.size());
  for (std::size_t i = 0; i < proved.size(); ++i) {
    const Bytes proof = read_binary(call, given[i], "a proof");
    fits[i] = proved[i] < count && proof.size() == merkle_proof_size(function, count, proved[i]);
    if (fits[i]) std::ranges::copy(proof, siblings.data() + i * longest);
  }
  const Input hashes = hashes_of(call, function, leaves, hashed);
  std::vector<std::uint8_t> valid(proved.size());
  call.run([&, &chosen = call.device()](auto /*side*/) {
    const auto fetched = chosen.download(hashes.view.value_or(View<const std::uint8_t>()));
    merkle_verify(chosen, function, HostMerkleProofs{hashes.view ? fetched : hashes.host, proved, siblings, count}, top,
                  valid);
  });
  nb::list answers;
  for (std::size_t i = 0; i < valid.size(); ++i) answers.append(fits[i] && valid[i] != 0);
  return answers;
}

}  // namespace

void bind_merkle(nb::module_& module) {
  const auto scheme = "scheme"_a = "rfc6962";
  const auto function = "function"_a = nb::none();
  const auto hashed = "leaf_hashes"_a = false;
  const auto device = "device"_a = nb::none();
  module.def("merkle_root", root_of, "leaves"_a.none(), scheme, function, nb::kw_only(), hashed, device,
             "The root of leaves as hash() takes them or, with `leaf_hashes`, of one buffer of their hashes.");
  module.def("merkle_prove", prove, "leaves"_a.none(), "indices"_a.none(), scheme, function, nb::kw_only(), hashed,
             device, "The inclusion proof of each index: its siblings side by side, the lowest first.");
  module.def("merkle_verify", verify, "leaves"_a.none(), "indices"_a.none(), "proofs"_a.none(), "leaf_count"_a.none(),
             "root"_a.none(), scheme, function, nb::kw_only(), hashed, device,
             "Whether each proof leads from its leaf, at its index, to the root.");
}

}  // namespace portakern::python
