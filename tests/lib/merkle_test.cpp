#include <portakern/merkle.hpp>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

std::string plain_root(MerkleScheme scheme, std::span<const std::uint8_t> hashes) {
  std::vector<Bytes> leaves;
  for (; !hashes.empty(); hashes = hashes.subspan(32)) leaves.emplace_back(hashes.begin(), hashes.begin() + 32);
  return hex_of(plain_merkle_root(scheme, leaves));
}

void check_root(MerkleScheme scheme, std::size_t count) {
  CAPTURE(scheme, count);
  const Bytes hashes = Random(count).bytes(32 * count);
  const Guarded root(Bytes(32), count % 16);
  merkle_root(device(), scheme, Guarded(hashes, count % 5).view(), root.view());
  CHECK(hex_of(root.content()) == plain_root(scheme, hashes));
}

TEST_CASE("a last odd Merkle node is treated as its scheme says", "[tiny]") {
  for (const MerkleScheme scheme : merkle_schemes) check_root(scheme, 3);
}

TEST_CASE("Merkle roots are right for any count of leaves") {
  for (const MerkleScheme scheme : merkle_schemes) {
    for (std::size_t count = 1; count <= 70; ++count) check_root(scheme, count);
    for (const std::size_t count : {511U, 513U, 5000U}) check_root(scheme, count);
  }
  check_root(MerkleScheme::rfc6962, 0);
  CHECK_REFUSED(BadArgument, merkle_root(device(), MerkleScheme::bitcoin, Bytes()), "no leaf");
  CHECK_REFUSED(BadArgument, merkle_root(device(), MerkleScheme::bitcoin, Bytes(33)), "33 bytes");
}

TEST_CASE("a Merkle tree keeps each level") {
  const Bytes hashes = Random(1).bytes(std::size_t{32} * 11);
  const auto levels = merkle_tree(device(), MerkleScheme::rfc6962, device().upload(hashes));
  REQUIRE(levels.size() == 5);
  CHECK(hex_of(device().download(levels[2].subview(64))) ==
        plain_root(MerkleScheme::rfc6962, std::span(hashes).subspan(256)));
  CHECK(hex_of(device().download(levels[4])) == plain_root(MerkleScheme::rfc6962, hashes));
}

TEST_CASE("leaf hashes may come in pieces, and be more than the memory budget") {
  Rig rig;
  rig.settings.memory_limit = 1 << 18;
  const Device small = rig.open();
  const Bytes hashes = Random(2).bytes(std::size_t{32} * 9000);
  for (const MerkleScheme scheme : merkle_schemes) {
    MerkleHasher hasher(small, scheme);
    std::size_t done = 0;
    for (const std::size_t count : {1U, 511U, 512U, 513U, 1024U, 1025U, 1538U, 4097U, 9000U}) {
      hasher.update(std::span(hashes).first(32 * count).subspan(32 * std::exchange(done, count)));
      CHECK(hex_of(hasher.finish()) == plain_root(scheme, std::span(hashes).first(32 * count)));
    }
  }
}

TEST_CASE("Merkle leaves are hashed as their scheme says") {
  const Bytes bytes = Random(3).bytes(300'000);
  std::vector<std::uint32_t> offsets{0};
  while (offsets.size() < 140) offsets.push_back(offsets.back() + static_cast<std::uint32_t>(offsets.size() - 1));
  offsets.push_back(300'000);
  for (const MerkleScheme scheme : merkle_schemes) {
    std::vector<Bytes> leaves;
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      leaves.push_back(plain_merkle_leaf(scheme, {bytes.begin() + offsets[i - 1], bytes.begin() + offsets[i]}));
    }
    const Bytes expected = plain_merkle_root(scheme, leaves);
    CHECK(hex_of(merkle_root(device(), scheme, HostMessages::column(bytes, offsets))) == hex_of(expected));
    const auto root = device().allocate<std::uint8_t>(32);
    merkle_root(device(), scheme, Messages::column(Guarded(bytes).view(), device().upload(offsets)), root).check();
    CHECK(device().download(root) == expected);
  }
}

TEST_CASE("the root of Bitcoin block 277647 comes out of its transactions", "[vectors]") {
  if (!have_vectors()) return;
  std::vector<Bytes> transactions;
  for (const auto& row : read_table("chains/bitcoin_block277647_txs.tsv")) transactions.push_back(from_hex(row.at(0)));
  REQUIRE(transactions.size() == 213);
  CHECK(hex_of(merkle_root(device(), MerkleScheme::bitcoin, HostMessages(transactions))) ==
        "c306afc96d3c0258c1952b53c660455e700451635d771fbe235cb08e2931ac36");
}

}  // namespace
}  // namespace portakern::test
