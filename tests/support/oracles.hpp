#pragma once

// Right answers from code that shares nothing with the library.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <portakern/merkle.hpp>
#include <portakern/puzzle.hpp>

#include "tests/support/fixtures.hpp"

namespace portakern::test {

Bytes openssl_sha256(std::span<const std::uint8_t> message);
/// Under any hash that OpenSSL knows by this name.
Bytes openssl_digest(const char* name, std::span<const std::uint8_t> message);
Bytes openssl_hmac(const char* name, const Bytes& key, std::span<const std::uint8_t> message);

/// CubeHash a byte at a time, of all but the last `spare_bits` bits.
Bytes plain_cubehash(std::span<const std::uint8_t> message, const CubeHashParameters& parameters = {},
                     std::size_t spare_bits = 0);

/// With 6 for that byte, it is SHA3-256.
Bytes plain_keccak256(std::span<const std::uint8_t> message, std::uint8_t first_padding_byte);

/// A hash function, and another way to its digests.
struct KnownHash {
  HashFunction function;
  std::function<Bytes(std::span<const std::uint8_t>)> oracle;
};
KnownHash known_sha256();
KnownHash known_sha256d();
KnownHash known_sha384();
KnownHash known_sha512();
/// Over SHA-256, SHA-384 or SHA-512.
KnownHash known_hmac(const Bytes& key, unsigned bits = 256);
/// Of 256 or 512 bits.
KnownHash known_sha3(unsigned bits);
KnownHash known_hmac_sha3(const Bytes& key, unsigned bits);
KnownHash known_keccak256();
KnownHash known_hmac_keccak256(const Bytes& key);
KnownHash known_blake3(std::size_t size = 32);
KnownHash known_blake3_keyed(const Bytes& key, std::size_t size = 32);
KnownHash known_blake3_derive_key(std::string_view context, std::size_t size = 32);
KnownHash known_cubehash(const CubeHashParameters& parameters = {});
/// The host runs the devices' text, so this is an oracle only for the engines. Published answers hold the text itself.
KnownHash x11_on_host();

inline constexpr std::array merkle_schemes{MerkleScheme::bitcoin, MerkleScheme::rfc6962, MerkleScheme::plain};

/// By each scheme's own definition: Bitcoin's a level at a time, and the others by splitting, as RFC 6962 does. Each
/// has its own hash by default.
Bytes plain_merkle_root(MerkleScheme scheme, const std::vector<Bytes>& leaf_hashes,
                        const std::optional<KnownHash>& hash = {});
Bytes plain_merkle_proof(MerkleScheme scheme, const std::vector<Bytes>& leaf_hashes, std::size_t index,
                         const std::optional<KnownHash>& hash = {});
Bytes plain_merkle_leaf(MerkleScheme scheme, const Bytes& data, const std::optional<KnownHash>& hash = {});

/// Amoveo's score, a bit at a time.
std::uint32_t amoveo_score(const Bytes& digest);

/// A plain loop over a puzzle's nonces, with the oracle in place of the puzzle's own function.
Bytes plain_message(const Puzzle& puzzle, std::uint64_t nonce);
std::vector<std::uint64_t> plain_hits(const Puzzle& puzzle, std::uint64_t from, std::uint64_t count,
                                      const KnownHash& hash = known_sha256());

}  // namespace portakern::test
