#include "tests/support/oracles.hpp"

#include <array>
#include <bit>
#include <memory>
#include <stdexcept>

#include <openssl/evp.h>
#include <openssl/sha.h>

namespace portakern::test {
namespace {

void cubehash_rounds(std::array<std::uint32_t, 32>& x, int rounds) {
  const auto half_round = [&](int rotation, unsigned low_swap, unsigned high_swap) {
    std::array<std::uint32_t, 32> y{};
    for (unsigned i = 0; i < 16; ++i) {
      const std::uint32_t sum = x[i] + x[16 + i];
      y[i] = std::rotl(x[i ^ low_swap], rotation) ^ sum;
      y[16 + (i ^ high_swap)] = sum;
    }
    x = y;
  };
  for (int round = 0; round < rounds; ++round) {
    half_round(7, 8, 2);
    half_round(11, 4, 1);
  }
}

}  // namespace

Bytes openssl_sha256(std::span<const std::uint8_t> message) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(message.data(), message.size(), digest.data());
  return digest;
}

Bytes plain_cubehash(std::span<const std::uint8_t> message) {
  std::array<std::uint32_t, 32> x{64, 32, 16};
  cubehash_rounds(x, 160);
  for (std::size_t i = 0; i <= message.size(); ++i) {
    x[i % 32 / 4] ^= (i < message.size() ? message[i] : 0x80U) << i % 4 * 8;
    if (i % 32 == 31 || i == message.size()) cubehash_rounds(x, 16);
  }
  x[31] ^= 1;
  cubehash_rounds(x, 160);
  Bytes digest(64);
  for (std::size_t i = 0; i < digest.size(); ++i) digest[i] = static_cast<std::uint8_t>(x[i / 4] >> i % 4 * 8);
  return digest;
}

std::uint32_t amoveo_score(const Bytes& digest) {
  const auto bit = [&](std::uint32_t i) { return i < 256 ? digest[i / 8] >> (7 - i % 8) & 1U : 1U; };
  std::uint32_t zeros = 0;
  while (bit(zeros) == 0) ++zeros;
  std::uint32_t score = zeros;
  for (std::uint32_t i = 1; i <= 8; ++i) score = 2 * score + bit(zeros + i);
  return score;
}

Bytes amoveo_message(Bytes prefix, std::uint64_t nonce) {
  while (prefix.size() < 55) prefix.push_back(static_cast<std::uint8_t>(nonce >> 8 * (54 - prefix.size())));
  return prefix;
}

std::vector<std::uint64_t> amoveo_hits(const Bytes& prefix, std::uint32_t difficulty, std::uint64_t from,
                                       std::uint64_t count) {
  std::vector<std::uint64_t> hits;
  for (std::uint64_t i = 0; i < count; ++i) {
    if (amoveo_score(openssl_sha256(amoveo_message(prefix, from + i))) > difficulty) hits.push_back(from + i);
  }
  return hits;
}

}  // namespace portakern::test
