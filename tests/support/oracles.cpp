#include "tests/support/oracles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <sstream>

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

namespace portakern::test {
namespace {

void cubehash_rounds(std::array<std::uint32_t, 32>& x, unsigned rounds) {
  const auto half_round = [&](int rotation, unsigned low_swap, unsigned high_swap) {
    std::array<std::uint32_t, 32> y{};
    for (unsigned i = 0; i < 16; ++i) {
      const std::uint32_t sum = x[i] + x[16 + i];
      y[i] = std::rotl(x[i ^ low_swap], rotation) ^ sum;
      y[16 + (i ^ high_swap)] = sum;
    }
    x = y;
  };
  for (unsigned round = 0; round < rounds; ++round) {
    half_round(7, 8, 2);
    half_round(11, 4, 1);
  }
}

Bytes joined(Bytes a, const Bytes& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

bool passes(const Puzzle& puzzle, const Bytes& digest) {
  if (const auto* zeros = std::get_if<ZeroBits>(&puzzle.test)) return amoveo_score(digest) / 256 >= zeros->count;
  if (const auto* target = std::get_if<Target>(&puzzle.test))
    return target->exact ? digest == target->bytes : hex_of(digest) <= hex_of(target->bytes);
  if (const auto* score = std::get_if<AmoveoScore>(&puzzle.test)) return amoveo_score(digest) > score->difficulty;
  return hex_of(Bytes(digest.rbegin(), digest.rend())) <= hex_of(std::get<BitcoinTarget>(puzzle.test).bytes);
}

}  // namespace

Bytes openssl_sha256(std::span<const std::uint8_t> message) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(message.data(), message.size(), digest.data());
  return digest;
}

Bytes openssl_digest(const char* name, std::span<const std::uint8_t> message) {
  Bytes digest(EVP_MAX_MD_SIZE);
  std::size_t size = 0;
  EVP_Q_digest(nullptr, name, nullptr, message.data(), message.size(), digest.data(), &size);
  digest.resize(size);
  return digest;
}

Bytes openssl_hmac(const char* name, const Bytes& key, std::span<const std::uint8_t> message) {
  Bytes digest(EVP_MAX_MD_SIZE);
  unsigned size = 0;
  const void* const key_bytes = key.empty() ? static_cast<const void*>("") : key.data();
  HMAC(EVP_get_digestbyname(name), key_bytes, static_cast<int>(key.size()), message.data(), message.size(),
       digest.data(), &size);
  digest.resize(size);
  return digest;
}

Bytes plain_cubehash(std::span<const std::uint8_t> message, const CubeHashParameters& parameters,
                     std::size_t spare_bits) {
  const auto [initial_rounds, block_rounds, block_bytes, final_rounds, digest_bits] = parameters;
  std::array<std::uint32_t, 32> x{digest_bits / 8, block_bytes, block_rounds};
  cubehash_rounds(x, initial_rounds);
  const std::size_t bits = 8 * message.size() - spare_bits;
  for (std::size_t i = 0; i <= bits / 8; ++i) {
    unsigned byte = i < message.size() ? message[i] : 0;
    if (i == bits / 8) byte = (byte >> (7 - bits % 8) | 1) << (7 - bits % 8);
    x[i % block_bytes / 4] ^= byte << i % block_bytes % 4 * 8;
    if ((i + 1) % block_bytes == 0 || i == bits / 8) cubehash_rounds(x, block_rounds);
  }
  x[31] ^= 1;
  cubehash_rounds(x, final_rounds);
  Bytes digest(digest_bits / 8);
  for (std::size_t i = 0; i < digest.size(); ++i) digest[i] = static_cast<std::uint8_t>(x[i / 4] >> i % 4 * 8);
  return digest;
}

KnownHash known_sha256() { return {HashFunction::sha256(), openssl_sha256}; }

KnownHash known_sha256d() {
  return {HashFunction::sha256d(), [](auto message) { return openssl_sha256(openssl_sha256(message)); }};
}

KnownHash x11_on_host() {
  return {HashFunction::x11(), [](auto message) { return Hasher(HashFunction::x11()).update(message).finish(); }};
}

KnownHash known_sha384() {
  return {HashFunction::sha384(), [](auto message) { return openssl_digest("SHA384", message); }};
}

KnownHash known_sha512() {
  return {HashFunction::sha512(), [](auto message) { return openssl_digest("SHA512", message); }};
}

KnownHash known_hmac(const Bytes& key, unsigned bits) {
  const auto make = bits == 256   ? HashFunction::hmac_sha256
                    : bits == 384 ? HashFunction::hmac_sha384
                                  : HashFunction::hmac_sha512;
  return {make(key), [key, name = "SHA" + std::to_string(bits)](auto message) {
            return openssl_hmac(name.c_str(), key, message);
          }};
}

KnownHash known_cubehash(const CubeHashParameters& parameters) {
  return {HashFunction::cubehash(parameters),
          [parameters](auto message) { return plain_cubehash(message, parameters); }};
}

namespace {

Bytes merkle_digest(MerkleScheme scheme, const std::optional<KnownHash>& hash, std::uint8_t lead, const Bytes& data) {
  const Bytes message = scheme == MerkleScheme::rfc6962 ? joined({lead}, data) : data;
  if (hash) return hash->oracle(message);
  return openssl_sha256(scheme == MerkleScheme::bitcoin ? openssl_sha256(message) : message);
}

std::vector<Bytes> bitcoin_level(const std::optional<KnownHash>& hash, const std::vector<Bytes>& below) {
  std::vector<Bytes> parents;
  for (std::size_t i = 0; i < below.size(); i += 2) {
    parents.push_back(
        merkle_digest(MerkleScheme::bitcoin, hash, 1, joined(below[i], below[i + 1 < below.size() ? i + 1 : i])));
  }
  return parents;
}

std::pair<std::vector<Bytes>, std::vector<Bytes>> split_leaves(const std::vector<Bytes>& leaves) {
  const auto split = leaves.begin() + static_cast<std::ptrdiff_t>(std::bit_floor(leaves.size() - 1));
  return {{leaves.begin(), split}, {split, leaves.end()}};
}

}  // namespace

Bytes plain_merkle_root(MerkleScheme scheme, const std::vector<Bytes>& leaf_hashes,
                        const std::optional<KnownHash>& hash) {
  if (leaf_hashes.size() <= 1)
    return leaf_hashes.empty() ? merkle_digest(MerkleScheme::plain, hash, 0, {}) : leaf_hashes[0];
  if (scheme == MerkleScheme::bitcoin) return plain_merkle_root(scheme, bitcoin_level(hash, leaf_hashes), hash);
  const auto [left, right] = split_leaves(leaf_hashes);
  return merkle_digest(scheme, hash, 1,
                       joined(plain_merkle_root(scheme, left, hash), plain_merkle_root(scheme, right, hash)));
}

Bytes plain_merkle_proof(MerkleScheme scheme, const std::vector<Bytes>& leaf_hashes, std::size_t index,
                         const std::optional<KnownHash>& hash) {
  if (leaf_hashes.size() == 1) return {};
  if (scheme == MerkleScheme::bitcoin) {
    return joined(leaf_hashes[std::min(index ^ 1, leaf_hashes.size() - 1)],
                  plain_merkle_proof(scheme, bitcoin_level(hash, leaf_hashes), index / 2, hash));
  }
  const auto [left, right] = split_leaves(leaf_hashes);
  return index < left.size()
             ? joined(plain_merkle_proof(scheme, left, index, hash), plain_merkle_root(scheme, right, hash))
             : joined(plain_merkle_proof(scheme, right, index - left.size(), hash),
                      plain_merkle_root(scheme, left, hash));
}

Bytes plain_merkle_leaf(MerkleScheme scheme, const Bytes& data, const std::optional<KnownHash>& hash) {
  return merkle_digest(scheme, hash, 0, data);
}

std::uint32_t amoveo_score(const Bytes& digest) {
  const auto bit = [&](std::uint32_t i) { return i / 8 < digest.size() ? digest[i / 8] >> (7 - i % 8) & 1U : 1U; };
  std::uint32_t zeros = 0;
  while (bit(zeros) == 0) ++zeros;
  std::uint32_t score = zeros;
  for (std::uint32_t i = 1; i <= 8; ++i) score = 2 * score + bit(zeros + i);
  return score;
}

Bytes plain_message(const Puzzle& puzzle, std::uint64_t nonce) {
  const auto [format, size] = puzzle.nonce;
  std::ostringstream text;
  if (format == NonceFormat::decimal || format == NonceFormat::hex) {
    text << (format == NonceFormat::hex ? std::hex : std::dec) << nonce;
  } else {
    for (unsigned i = 0; i < size; ++i)
      text.put(static_cast<char>(nonce >> 8 * (format == NonceFormat::big_endian ? size - 1 - i : i)));
  }
  return joined(joined(puzzle.prefix, bytes_of(text.str())), puzzle.suffix);
}

std::vector<std::uint64_t> plain_hits(const Puzzle& puzzle, std::uint64_t from, std::uint64_t count,
                                      const KnownHash& hash) {
  std::vector<std::uint64_t> hits;
  for (std::uint64_t i = 0; i < count; ++i) {
    if (passes(puzzle, hash.oracle(plain_message(puzzle, from + i)))) hits.push_back(from + i);
  }
  return hits;
}

}  // namespace portakern::test
