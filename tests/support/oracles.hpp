#pragma once

// Right answers from code that shares nothing with the library.

#include <cstdint>
#include <span>
#include <vector>

#include "tests/support/fixtures.hpp"

namespace portakern::test {

Bytes openssl_sha256(std::span<const std::uint8_t> message);

/// CubeHash16/32-512, a byte at a time.
Bytes plain_cubehash(std::span<const std::uint8_t> message);

/// Amoveo's score, a bit at a time.
std::uint32_t amoveo_score(const Bytes& digest);

/// The prefix, then the nonce in as many big-endian bytes as make 55.
Bytes amoveo_message(Bytes prefix, std::uint64_t nonce);
std::vector<std::uint64_t> amoveo_hits(const Bytes& prefix, std::uint32_t difficulty, std::uint64_t from,
                                       std::uint64_t count);

}  // namespace portakern::test
