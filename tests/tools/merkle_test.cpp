#include "tests/support/oracles.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

TEST_CASE_METHOD(Folder, "merkle takes leaves' data or hashes", "[tools]") {
  for (const MerkleScheme scheme : {MerkleScheme::bitcoin, MerkleScheme::rfc6962}) {
    const bool is_bitcoin = scheme == MerkleScheme::bitcoin;
    const auto shown = [&](const Bytes& node) { return hex_of(is_bitcoin ? Bytes(node.rbegin(), node.rend()) : node); };
    const std::vector<Bytes> leaves{plain_merkle_leaf(scheme, {'a'}), plain_merkle_leaf(scheme, {}),
                                    plain_merkle_leaf(scheme, {'c'})};
    const std::string root = shown(plain_merkle_root(scheme, leaves)) + '\n';
    const std::string merkle = is_bitcoin ? "portakern merkle --bitcoin " : "portakern merkle --rfc6962 ";
    write("data", "a\n\nc\n");
    write("hex", "61\r\n\r\n0x63");
    write("hashes", shown(leaves[0]) + "\r\n" + shown(leaves[1]) + '\n' + shown(leaves[2]) + "\n\n");
    for (const std::string input : {"data", "--hex hex", "--leaf-hashes - < hashes"})
      CHECK(output_of(*this, merkle + input) == root);
  }
  check_fails(*this, "portakern merkle --bitcoin --leaf-hashes hex", 2,
              "hex, line 1: there are 2 hex digits, and must be 64");
  check_fails(*this, "portakern merkle --bitcoin /dev/null", 2, "no leaf");
  check_fails(*this, "portakern merkle data", 2, "--bitcoin or --rfc6962");
}

TEST_CASE_METHOD(Folder, "merkle takes any hash, and prints a leaf's proof", "[tools]") {
  write("data", "a\nb\nc\nd\ne\n");
  for (const auto& [options, scheme, hash] : {std::tuple("--plain", MerkleScheme::plain, known_sha256()),
                                              {"--plain -a sha512", MerkleScheme::plain, known_sha512()},
                                              {"--rfc6962 -a SHA384", MerkleScheme::rfc6962, known_sha384()},
                                              {"--bitcoin", MerkleScheme::bitcoin, known_sha256d()}}) {
    const std::string merkle = std::string("portakern merkle ") + options;
    std::vector<Bytes> leaves;
    for (const std::uint8_t letter : bytes_of("abcde")) leaves.push_back(plain_merkle_leaf(scheme, {letter}, hash));
    const auto shown = [is_bitcoin = scheme == MerkleScheme::bitcoin, size = leaves[0].size()](Bytes nodes) {
      std::string text;
      for (std::size_t at = 0; at < nodes.size(); at += size) {
        const auto node = std::span(nodes).subspan(at, size);
        if (is_bitcoin) std::ranges::reverse(node);
        text += hex_of(node) + '\n';
      }
      return text;
    };
    std::string hashes;
    for (const Bytes& leaf : leaves) hashes += shown(leaf);
    write("hashes", hashes);
    CHECK(output_of(*this, merkle + " data") == shown(plain_merkle_root(scheme, leaves, hash)));
    CHECK(output_of(*this, merkle + " --prove 2 data") == shown(plain_merkle_proof(scheme, leaves, 2, hash)));
    CHECK(output_of(*this, merkle + " --prove 4e0 --leaf-hashes hashes") ==
          shown(plain_merkle_proof(scheme, leaves, 4, hash)));
  }
  CHECK(output_of(*this, "echo a | portakern merkle --plain --prove 0").empty());
  check_fails(*this, "portakern merkle --plain --prove 5 data", 2, "there is no leaf 5: the tree has 5");
  check_fails(*this, "portakern merkle --plain --prove -1 data", 2, "--prove");
  check_fails(*this, "portakern merkle --plain /dev/null", 2, "no leaf");
  check_fails(*this, "portakern merkle --plain --rfc6962 data", 2, "say which tree");
  check_fails(*this, "portakern merkle --bitcoin -a sha512 data", 2, "excludes");
}

}  // namespace
}  // namespace portakern::test
