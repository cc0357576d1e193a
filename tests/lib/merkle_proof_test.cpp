#include <portakern/merkle.hpp>

#include <bit>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using Indices = std::vector<std::uint64_t>;

void append(std::span<const std::uint8_t> more, Bytes& bytes) { bytes.insert(bytes.end(), more.begin(), more.end()); }

// Random leaves, with the right proofs of some.
struct Case {
  Case(MerkleScheme scheme, const KnownHash& hash, std::size_t leaf_count, Indices chosen = {})
      : function(scheme, hash.function), count(leaf_count), indices(std::move(chosen)) {
    Random random(count);
    std::vector<Bytes> nodes;
    for (std::size_t i = 0; i < count; ++i) append(nodes.emplace_back(random.bytes(function.node_size())), leaves);
    root = plain_merkle_root(scheme, nodes, hash);
    for (std::size_t i = indices.empty() ? count : 0; i-- > 0;) indices.push_back(i);
    room = std::bit_width(count - 1) * function.node_size();
    for (const std::uint64_t index : indices) {
      append(nodes[index], leaf_hashes);
      Bytes proof = proofs.emplace_back(plain_merkle_proof(scheme, nodes, index, hash));
      proof.resize(room);
      append(proof, siblings);
    }
  }

  [[nodiscard]] HostMerkleProofs on_host() const { return {leaf_hashes, indices, siblings, count}; }

  // Both forms must give the same answers.
  [[nodiscard]] Bytes verify(const Device& on = device()) const {
    Bytes answers(indices.size(), 7);
    const Guarded valid(answers, 3, on);
    static_cast<void>(merkle_verify(
        on, function,
        {Guarded(leaf_hashes, 5, on).view(), Guarded(indices, 1, on).view(), Guarded(siblings, 2, on).view(), count},
        Guarded(root, 1, on).view(), valid.view()));
    merkle_verify(on, function, on_host(), root, answers);
    CHECK(valid.content() == answers);
    return answers;
  }

  MerkleFunction function;
  std::size_t count;
  Indices indices;
  std::size_t room = 0;
  Bytes leaves, root, leaf_hashes, siblings;
  std::vector<Bytes> proofs;
};

void check_proofs(const Case& right) {
  CAPTURE(right.function.scheme(), right.function.hash().name(), right.count);
  const auto tree = merkle_tree(device(), right.function, Guarded(right.leaves, right.count % 3).view());
  CHECK(device().download(tree.back()) == right.root);
  const Guarded siblings(Bytes(right.siblings.size(), 7), right.count % 5);
  merkle_prove(device(), right.function, tree, device().upload(right.indices), siblings.view()).check();
  CHECK(siblings.content() == right.siblings);
  for (std::size_t i = 0; i < right.indices.size(); ++i) {
    CHECK(merkle_proof_size(right.function, right.count, right.indices[i]) == right.proofs[i].size());
  }
  CHECK(right.verify() == Bytes(right.indices.size(), 1));
}

TEST_CASE("Merkle proofs of three leaves are made and verified", "[tiny]") {
  check_proofs({MerkleScheme::rfc6962, known_sha256(), 3});
}

TEST_CASE("every leaf has its scheme's proof, in trees of any size") {
  for (const MerkleScheme scheme : merkle_schemes) {
    for (std::size_t count = 1; count <= 21; ++count) check_proofs({scheme, known_sha256(), count});
    check_proofs({scheme, known_sha256d(), 601, {600, 0, 512, 511, 600}});
  }
}

TEST_CASE("trees and proofs take any hash") {
  for (const KnownHash& hash :
       {known_sha384(), known_sha512(), known_hmac(Bytes(9, 1)), known_sha3(512), known_keccak256(), known_blake3(),
        known_blake3_keyed(Bytes(32, 2), 20), known_sha3(512), known_keccak256(), known_blake3(),
        known_blake3_keyed(Bytes(32, 2), 64), known_cubehash({2, 1, 7, 2, 8}), known_cubehash({2, 1, 33, 2, 168})}) {
    for (const MerkleScheme scheme : merkle_schemes) {
      check_proofs({scheme, hash, 11});
      const std::vector<Bytes> data{
          {}, {1, 2, 3}, Bytes(1023, 5), Bytes(1024, 6), Bytes(1023, 4), Bytes(1024, 5), Random(1).bytes(5000)};
      std::vector<Bytes> leaves = data;
      for (Bytes& leaf : leaves) leaf = plain_merkle_leaf(scheme, leaf, hash);
      CHECK(merkle_root(device(), {scheme, hash.function}, HostMessages(data)) ==
            plain_merkle_root(scheme, leaves, hash));
    }
    CHECK(merkle_root(device(), {MerkleScheme::rfc6962, hash.function}, Bytes()) == hash.oracle({}));
  }
  CHECK_REFUSED(BadArgument, MerkleHasher(device(), {MerkleScheme::plain, HashFunction::sha512()}).finish(),
                "call root()");
  CHECK_REFUSED(LimitExceeded, MerkleFunction(MerkleScheme::plain, HashFunction::blake3(65)), "the limit is 64");
}

TEST_CASE("a long leaf of a tree hash has its lead byte too") {
  const KnownHash hash = known_blake3();
  const MerkleFunction function(MerkleScheme::rfc6962, hash.function);
  const Bytes data = Random(2).bytes(2 << 20);
  const Bytes expected = plain_merkle_leaf(MerkleScheme::rfc6962, data, hash);
  CHECK(merkle_root(device(), function, HostMessages::records(data, 1, data.size())) == expected);
  CHECK(Hasher(merkle_leaf_function(function)).update(data).finish() == expected);
  const auto root = device().allocate<std::uint8_t>(32);
  merkle_root(device(), function, Messages::records(device().upload(data), 1, data.size()), root).check();
  CHECK(device().download(root) == expected);
}

TEST_CASE("a change to any part of a proof makes it a bad item, and leaves the others good") {
  for (const MerkleScheme scheme : merkle_schemes) {
    const Case right(scheme, known_sha256(), 13);
    for (std::size_t item = 0; item < right.count; ++item) {
      CAPTURE(scheme, item);
      Bytes expected(right.count, 1);
      expected[item] = 0;
      std::vector<Case> changed(7, right);
      for (std::size_t step = 0; step < 4; ++step)
        changed[step].siblings[item * right.room + 32 * step + 2 * item + step] ^= 1;
      changed[4].leaf_hashes[32 * item + 31] ^= 0x80;
      changed[5].indices[item] ^= 1;
      changed[6].indices[item] += std::uint64_t{1} << (4 + 4 * item);
      for (const Case& wrong : changed) CHECK(wrong.verify() == expected);
      CHECK_REFUSED(BadArgument, merkle_verify(device(), right.function, changed[4].on_host(), right.root),
                    "proof " + std::to_string(item) + ' ');
    }
    Case other_root = right;
    other_root.root[17] ^= 1;
    CHECK(other_root.verify() == Bytes(right.count, 0));
  }
}

TEST_CASE("a proof may come alone, but not cut or extended, nor from a larger tree") {
  const Case right(MerkleScheme::rfc6962, known_sha256(), 5, {4});
  const auto verify = [&](const Bytes& siblings) {
    merkle_verify(device(), right.function,
                  {device().upload(right.leaf_hashes), device().upload(right.indices), device().upload(siblings), 5},
                  device().upload(right.root))
        .check();
  };
  Bytes proof = right.proofs[0];
  CHECK_NOTHROW(verify(proof));
  CHECK_REFUSED(BadArgument, verify({}), "proof 0");
  proof.resize(std::size_t{64} * 32);
  CHECK_NOTHROW(verify(proof));
  proof.back() = 1;
  CHECK_REFUSED(BadArgument, verify(proof), "proof 0");

  Case larger(MerkleScheme::bitcoin, known_sha256d(), 4, {2});
  larger.count = 3;
  CHECK(larger.verify() == Bytes{0});
}

TEST_CASE("an index past the last leaf is a bad item, and sizes that do not fit are refused") {
  const Case right(MerkleScheme::plain, known_sha256(), 2, {1, 0});
  const auto tree = merkle_tree(device(), right.function, device().upload(right.leaves));
  const Guarded siblings(Bytes(64, 7));
  const Indices indices{1, 2};
  const auto on_device = device().upload(indices);
  CHECK_REFUSED(BadArgument, merkle_prove(device(), right.function, tree, on_device, siblings.view()).check(),
                "index 1");
  Bytes expected = right.proofs[0];
  expected.resize(64);
  CHECK(siblings.content() == expected);
  Bytes room(64, 7);
  CHECK_REFUSED(BadArgument, merkle_prove(device(), right.function, tree, indices, room), "index 1");
  CHECK(room == Bytes(64, 7));
  CHECK_REFUSED(BadArgument, merkle_prove(device(), right.function, std::span(tree).last(1), on_device, {}).check(),
                "index 0");
  CHECK_REFUSED(BadArgument, merkle_prove(device(), right.function, std::span(tree).first(1), indices, room),
                "not the levels");
  CHECK_REFUSED(BadArgument, merkle_prove(device(), right.function, tree, Indices{0}, room), "need 32");

  const auto verify = [&](const HostMerkleProofs& proofs, std::span<std::uint8_t> valid = {}) {
    merkle_verify(device(), right.function, proofs, right.root, valid);
  };
  CHECK_NOTHROW(verify({.leaf_count = 2}));
  CHECK_REFUSED(BadArgument, verify({room, indices, room, 0}), "no leaf");
  CHECK_REFUSED(BadArgument, verify({right.root, indices, room, 2}), "1 leaf hashes");
  CHECK_REFUSED(BadArgument, verify({room, indices, right.root, 2}), "the same count");
  CHECK_REFUSED(BadArgument, verify(right.on_host(), room), "room for 64");
  CHECK_REFUSED(BadArgument, verify({room, indices, room, 2}, std::span(room).first(2)), "overlaps");
}

TEST_CASE("proofs may be more than the memory budget, and come from leaves in pieces") {
  Rig rig;
  rig.settings.memory_limit = 1 << 18;
  const Device small = rig.open();
  for (const MerkleScheme scheme : merkle_schemes) {
    CAPTURE(scheme);
    const Case right(scheme, known_sha384(), 530, {0, 255, 256, 512, 529});
    for (std::size_t i = 0; i < right.indices.size(); ++i) {
      MerkleHasher hasher(small, right.function, right.indices[i]);
      CHECK_REFUSED(BadArgument, hasher.proof(), "there is no leaf");
      std::size_t done = 0;
      for (const std::size_t count : {1U, 200U, 520U, 530U}) {
        hasher.update(std::span(right.leaves).first(48 * count).subspan(48 * std::exchange(done, count)));
      }
      CHECK(hasher.proof() == right.proofs[i]);
      CHECK(hasher.root() == right.root);
    }

    Case many = right;
    for (int i = 0; i < 7; ++i) {
      many.indices.resize(2 * many.indices.size());
      append(Bytes(many.leaf_hashes), many.leaf_hashes);
      append(Bytes(many.siblings), many.siblings);
    }
    for (std::size_t i = 0; i < many.indices.size(); ++i) many.indices[i] = right.indices[i % 5];
    Bytes siblings(many.siblings.size());
    merkle_prove(small, many.function, merkle_tree(small, many.function, small.upload(many.leaves)), many.indices,
                 siblings);
    CHECK(siblings == many.siblings);
    many.leaf_hashes[std::size_t{48} * 633] ^= 1;
    CHECK_REFUSED(BadArgument, merkle_verify(small, many.function, many.on_host(), many.root), "proof 633");
  }
}

TEST_CASE("a level and a batch of proofs take their pairs in slices") {
  Rig rig;
  rig.settings.memory_limit = 1 << 18;
  const Device small = rig.open();
  const Case tree(MerkleScheme::rfc6962, known_sha512(), 1001, {0});
  CHECK(small.download(merkle_tree(small, tree.function, small.upload(tree.leaves)).back()) == tree.root);

  Indices indices(300);
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i % 3;
  Case many(MerkleScheme::rfc6962, known_sha512(), 3, indices);
  many.indices[290] = 1;
  Bytes expected(300, 1);
  expected[290] = 0;
  CHECK(many.verify(small) == expected);
}

}  // namespace
}  // namespace portakern::test
