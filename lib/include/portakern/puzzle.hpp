#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include <portakern/hash_function.hpp>

namespace portakern {

enum class NonceFormat {
  big_endian,
  little_endian,
  decimal,  ///< Text with no leading zero, as is `hex`, whose letters are lower-case.
  hex,
};

/// How a nonce, a 64-bit counter, is written into the message.
struct NonceEncoding {
  NonceFormat format = NonceFormat::big_endian;
  unsigned bytes = 8;  ///< From 1 to 8. Text ignores it.

  /// "be:BYTES", "le:BYTES", "decimal" or "hex". Anything else is a BadArgument.
  [[nodiscard]] static NonceEncoding parse(std::string_view text);
};

/// The digest starts with this many zero bits, or more. It has at least as many bits.
struct ZeroBits {
  unsigned count = 0;
};

/// The digest, read as a big-endian number, is at most this one, which has as many bytes.
struct Target {
  std::vector<std::uint8_t> bytes{};
  bool exact = false;  ///< Then no smaller digest passes.
};

/// The digest has 32 bytes and, read as a little-endian number, is at most this big-endian one.
struct BitcoinTarget {
  std::array<std::uint8_t, 32> bytes{};

  /// Any other count of bytes is a BadArgument.
  [[nodiscard]] static BitcoinTarget from_bytes(std::span<const std::uint8_t> bytes);
};

/// With z the digest's leading zero bits and m the eight bits after its first one, the score 256 z + m is greater than
/// the difficulty. A byte of ones follows the digest for this.
struct AmoveoScore {
  std::uint32_t difficulty = 0;
};

/// A hit is a nonce for which the digest of the prefix, the nonce and the suffix passes the test.
struct Puzzle {
  static constexpr std::size_t max_part_size = 64 << 10;  ///< For the prefix, and for the suffix.

  HashFunction function = HashFunction::sha256();
  std::vector<std::uint8_t> prefix{};
  NonceEncoding nonce{};
  std::vector<std::uint8_t> suffix{};
  std::variant<ZeroBits, Target, BitcoinTarget, AmoveoScore> test{};
};

/// An 80-byte block header, whose nonce is searched, and whose `bits` field gives the target.
[[nodiscard]] Puzzle bitcoin_puzzle(std::span<const std::uint8_t> header);
[[nodiscard]] Puzzle bitcoin_puzzle(std::span<const std::uint8_t> header, const BitcoinTarget& target);

/// The same with X11.
[[nodiscard]] Puzzle dash_puzzle(std::span<const std::uint8_t> header);
[[nodiscard]] Puzzle dash_puzzle(std::span<const std::uint8_t> header, const BitcoinTarget& target);

/// Amoveo's 32 bytes of work, and the first 15 bytes of its 23-byte nonce, whose rest is searched.
[[nodiscard]] Puzzle amoveo_puzzle(std::span<const std::uint8_t> work, std::span<const std::uint8_t> nonce_start,
                                   std::uint32_t difficulty);

}  // namespace portakern
