// Keccak and BLAKE3 straight from their definitions, since OpenSSL 3.0 has neither. The tests hold them against SHA-3
// and b3sum.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "tests/support/oracles.hpp"

namespace portakern::test {
namespace {

using Span = std::span<const std::uint8_t>;
using KeccakState = std::array<std::array<std::uint64_t, 5>, 5>;  // By y, and then by x.

void keccak_round(KeccakState& a, unsigned& generator) {
  std::array<std::uint64_t, 5> c{};
  for (unsigned i = 0; i < 25; ++i) c[i % 5] ^= a[i / 5][i % 5];
  for (unsigned i = 0; i < 25; ++i) a[i / 5][i % 5] ^= c[(i + 4) % 5] ^ std::rotl(c[(i + 1) % 5], 1);
  KeccakState b = a;
  for (unsigned t = 0, x = 1, y = 0; t < 24; ++t) {
    const std::uint64_t turned = std::rotl(a[y][x], static_cast<int>((t + 1) * (t + 2) / 2));
    x = std::exchange(y, (2 * x + 3 * y) % 5);
    b[y][x] = turned;
  }
  for (unsigned i = 0; i < 25; ++i)
    a[i / 5][i % 5] = b[i / 5][i % 5] ^ (~b[i / 5][(i + 1) % 5] & b[i / 5][(i + 2) % 5]);
  for (unsigned j = 0; j < 7; ++j) {
    a[0][0] ^= std::uint64_t{generator & 1} << ((1U << j) - 1);
    generator = generator << 1 ^ (generator >> 7) * 0x171;
  }
}

using Chain = std::array<std::uint32_t, 8>;
using Block = std::array<std::uint32_t, 16>;
constexpr Chain blake3_iv{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                          0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

struct Node {
  Chain chain;
  Block block;
  std::uint64_t counter;
  std::uint32_t length;
  std::uint32_t flags;

  [[nodiscard]] Block output() const {
    Block v{};
    std::copy_n(blake3_iv.begin(), 4, std::copy(chain.begin(), chain.end(), v.begin()));
    v[12] = static_cast<std::uint32_t>(counter), v[13] = static_cast<std::uint32_t>(counter >> 32);
    v[14] = length, v[15] = flags;
    Block m = block;
    for (int round = 0; round < 7; ++round) {
      const std::uint32_t* word = m.data();
      for (const unsigned places : {0x048cU, 0x159dU, 0x26aeU, 0x37bfU, 0x05afU, 0x16bcU, 0x278dU, 0x349eU}) {
        std::uint32_t &a = v[places >> 12], &b = v[places >> 8 & 15], &c = v[places >> 4 & 15], &d = v[places & 15];
        a += b + *word++, d = std::rotr(d ^ a, 16), c += d, b = std::rotr(b ^ c, 12);
        a += b + *word++, d = std::rotr(d ^ a, 8), c += d, b = std::rotr(b ^ c, 7);
      }
      m = {m[2], m[6], m[3], m[10], m[7], m[0], m[4], m[13], m[1], m[11], m[12], m[5], m[9], m[14], m[15], m[8]};
    }
    for (unsigned i = 0; i < 8; ++i) v[i] ^= v[i + 8], v[i + 8] ^= chain[i];
    return v;
  }
};

Node blake3_node(Span bytes, std::uint64_t chunk, const Chain& key, std::uint32_t mode) {
  if (bytes.size() > 1024) {
    const std::size_t left = std::bit_floor(bytes.size() - 1);
    Block children = blake3_node(bytes.first(left), chunk, key, mode).output();
    std::copy_n(blake3_node(bytes.subspan(left), chunk + left / 1024, key, mode).output().begin(), 8, &children[8]);
    return {key, children, 0, 64, mode | 4};
  }
  Node node{key, {}, chunk, 0, mode | 1};
  for (;; bytes = bytes.subspan(64)) {
    node.length = static_cast<std::uint32_t>(std::min<std::size_t>(bytes.size(), 64));
    node.block = {};
    std::copy_n(bytes.begin(), node.length, reinterpret_cast<std::uint8_t*>(node.block.data()));
    if (bytes.size() <= 64) break;
    std::copy_n(node.output().begin(), 8, node.chain.begin());
    node.flags = mode;
  }
  node.flags |= 2;
  return node;
}

Bytes plain_blake3(Span message, std::size_t size, std::uint32_t mode = 0, const Bytes& key = {}) {
  Chain chain = blake3_iv;
  std::ranges::copy(key, reinterpret_cast<std::uint8_t*>(chain.data()));
  Node root = blake3_node(message, 0, chain, mode);
  root.flags |= 8;
  Bytes digest(size + 64);
  for (root.counter = 0; 64 * root.counter < size; ++root.counter) {
    std::memcpy(&digest[64 * root.counter], root.output().data(), 64);
  }
  digest.resize(size);
  return digest;
}

}  // namespace

Bytes plain_keccak256(Span message, std::uint8_t first_padding_byte) {
  constexpr std::size_t rate = 136;
  Bytes padded(message.begin(), message.end());
  padded.resize((message.size() / rate + 1) * rate);
  padded[message.size()] = first_padding_byte;
  padded.back() |= 0x80;
  KeccakState a{};
  for (std::size_t i = 0; i < padded.size(); ++i) {
    a[i % rate / 40][i % rate / 8 % 5] ^= std::uint64_t{padded[i]} << i % 8 * 8;
    for (unsigned round = 0, generator = 1; round < 24 && (i + 1) % rate == 0; ++round) keccak_round(a, generator);
  }
  Bytes digest(32);
  std::memcpy(digest.data(), a[0].data(), digest.size());
  return digest;
}

KnownHash known_keccak256() {
  return {HashFunction::keccak256(), [](Span message) { return plain_keccak256(message, 1); }};
}

KnownHash known_sha3(unsigned bits) {
  return {bits == 256 ? HashFunction::sha3_256() : HashFunction::sha3_512(),
          [name = "SHA3-" + std::to_string(bits)](Span message) { return openssl_digest(name.c_str(), message); }};
}

KnownHash known_hmac_sha3(const Bytes& key, unsigned bits) {
  return {
      bits == 256 ? HashFunction::hmac_sha3_256(key) : HashFunction::hmac_sha3_512(key),
      [key, name = "SHA3-" + std::to_string(bits)](Span message) { return openssl_hmac(name.c_str(), key, message); }};
}

KnownHash known_hmac_keccak256(const Bytes& key) {
  const auto nest = [block = key.size() > 136 ? plain_keccak256(key, 1) : key](std::uint8_t pad, Span message) {
    Bytes whole = block;
    whole.resize(136);
    for (std::uint8_t& byte : whole) byte ^= pad;
    whole.insert(whole.end(), message.begin(), message.end());
    return plain_keccak256(whole, 1);
  };
  return {HashFunction::hmac_keccak256(key), [nest](Span message) { return nest(0x5c, nest(0x36, message)); }};
}

KnownHash known_blake3(std::size_t size) {
  return {HashFunction::blake3(size), [size](Span message) { return plain_blake3(message, size); }};
}

KnownHash known_blake3_keyed(const Bytes& key, std::size_t size) {
  return {HashFunction::blake3_keyed(key, size), [=](Span message) { return plain_blake3(message, size, 16, key); }};
}

KnownHash known_blake3_derive_key(std::string_view context, std::size_t size) {
  return {HashFunction::blake3_derive_key(context, size),
          [size, key = plain_blake3(bytes_of(context), 32, 32)](Span message) {
            return plain_blake3(message, size, 64, key);
          }};
}

}  // namespace portakern::test
