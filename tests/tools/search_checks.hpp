#pragma once

#include <fmt/format.h>

#include "tests/support/oracles.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {

inline const std::string hello_options = "search --prefix hello --nonce decimal --suffix '!' ";

/// What those options print with --all.
inline std::string hello_hits(unsigned zero_bits, std::uint64_t from, std::uint64_t count) {
  const Puzzle puzzle{
      HashFunction::sha256(), bytes_of("hello"), {NonceFormat::decimal}, bytes_of("!"), ZeroBits{zero_bits}};
  std::string lines;
  for (const std::uint64_t nonce : plain_hits(puzzle, from, count)) {
    lines += fmt::format("{} {}\n", nonce, hex_of(openssl_sha256(plain_message(puzzle, nonce))));
  }
  return lines;
}

inline std::string first_line(const std::string& lines) { return lines.substr(0, lines.find('\n') + 1); }

}  // namespace portakern::test
