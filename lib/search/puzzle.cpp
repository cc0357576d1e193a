#include "lib/search/puzzle.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include <fmt/core.h>

namespace portakern::detail {
namespace {

constexpr std::size_t message_size = 55;

std::vector<std::uint8_t> message_for(const Puzzle& puzzle, std::uint64_t nonce) {
  std::vector<std::uint8_t> message(message_size);
  std::ranges::copy(puzzle.prefix, message.begin());
  for (std::size_t i = message_size; i-- > puzzle.prefix.size(); nonce >>= 8)
    message[i] = static_cast<std::uint8_t>(nonce);
  return message;
}

core::Sha256Block padded(std::span<const std::uint8_t> message) {
  core::Sha256Block block{};
  for (std::size_t i = 0; i < message_size; ++i) block.word[i / 4] |= std::uint32_t{message[i]} << (24 - i % 4 * 8);
  block.word[13] |= 0x80;
  block.word[15] = message_size * 8;
  return block;
}

}  // namespace

void check_puzzle(const Puzzle& puzzle) {
  if (puzzle.nonce.bytes < 1 || puzzle.nonce.bytes > 8) {
    throw BadArgument(fmt::format("a nonce of {} bytes was asked for; it can have 1 to 8", puzzle.nonce.bytes));
  }
  if (puzzle.prefix.size() + puzzle.nonce.bytes != message_size) {
    throw BadArgument(fmt::format(
        "the prefix has {} bytes, but before a nonce of {} it needs {}: an Amoveo message is 32 bytes of work and a "
        "23-byte nonce, whose last bytes are searched",
        puzzle.prefix.size(), puzzle.nonce.bytes, message_size - puzzle.nonce.bytes));
  }
}

std::uint64_t check_range(const Puzzle& puzzle, const NonceRange& range) {
  const std::uint64_t highest = std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * puzzle.nonce.bytes);
  if (range.from > highest || (range.count > 0U && *range.count - 1 > highest - range.from)) {
    throw BadArgument(fmt::format("the range from {} passes {}, the last nonce of {} bytes; shorten it", range.from,
                                  highest, puzzle.nonce.bytes));
  }
  return range.count ? range.from + (*range.count - 1) : highest;
}

core::Sha256Block block_for(const Puzzle& puzzle, std::uint64_t nonce) { return padded(message_for(puzzle, nonce)); }

Hit try_nonce(const Puzzle& puzzle, std::uint64_t nonce) {
  Hit hit{nonce, message_for(puzzle, nonce), std::vector<std::uint8_t>(32)};
  core::Sha256Block block = padded(hit.message);
  std::array<std::uint32_t, 8> state{};
  core::sha256_start(state.data());
  core::sha256_compress(state.data(), block.word, 1);
  for (std::size_t i = 0; i < 32; ++i) hit.digest[i] = static_cast<std::uint8_t>(state[i / 4] >> (24 - i % 4 * 8));
  return hit;
}

bool passes(const AmoveoScore& test, std::span<const std::uint8_t> digest) {
  // Amoveo appends 0xff, so that there always is a first one.
  const auto byte = [&](std::size_t i) -> unsigned {
    return i < digest.size() ? digest[i] : i == digest.size() ? 0xff : 0;
  };
  std::size_t zero_bytes = 0;
  while (byte(zero_bytes) == 0) ++zero_bytes;
  const auto zero_bits = static_cast<unsigned>(std::countl_zero(static_cast<std::uint8_t>(byte(zero_bytes))));
  const unsigned following = (byte(zero_bytes) << 8 | byte(zero_bytes + 1)) >> (7 - zero_bits) & 0xff;
  return 256 * (8 * zero_bytes + zero_bits) + following > test.difficulty;
}

std::uint32_t first_word_limit(const AmoveoScore& test) {
  const std::uint64_t fewest_zero_bits = (std::uint64_t{test.difficulty} + 1) / 256;
  return fewest_zero_bits < 32 ? std::numeric_limits<std::uint32_t>::max() >> fewest_zero_bits : 0;
}

std::uint32_t first_word(std::span<const std::uint8_t> digest) {
  return std::uint32_t{digest[0]} << 24 | std::uint32_t{digest[1]} << 16 | std::uint32_t{digest[2]} << 8 | digest[3];
}

}  // namespace portakern::detail
