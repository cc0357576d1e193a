#include <portakern/puzzle.hpp>

#include <algorithm>
#include <optional>

#include <fmt/format.h>

namespace portakern {
namespace {

void check_size(std::string_view what, std::span<const std::uint8_t> bytes, std::size_t size) {
  if (bytes.size() != size)
    throw BadArgument(fmt::format("{} has {} bytes, and must have {}", what, bytes.size(), size));
}

// The field is three bytes of mantissa, the lowest first and with a sign bit, and then the target's length in bytes.
BitcoinTarget target_from_bits(std::span<const std::uint8_t> bits) {
  BitcoinTarget target;
  bool fits = true;
  for (std::size_t i = 0; i < 3; ++i) {
    if (bits[3] + i < 3) continue;
    const std::size_t weight = bits[3] + i - 3;
    if (weight < 32) target.bytes.at(31 - weight) = bits[i];
    fits = fits && (weight < 32 || bits[i] == 0);
  }
  if (fits && bits[2] < 0x80 && target.bytes != BitcoinTarget().bytes) return target;
  throw BadArgument(
      fmt::format("the header's bits field, 0x{:02x}{:02x}{:02x}{:02x}, is no target from 1 to 2^256 - 1; mend it, or "
                  "give a target",
                  bits[3], bits[2], bits[1], bits[0]));
}

Puzzle header_puzzle(const HashFunction& function, std::string_view what, std::span<const std::uint8_t> header,
                     const std::optional<BitcoinTarget>& target) {
  check_size(what, header, 80);
  Puzzle puzzle{function, {header.begin(), header.end() - 4}, {NonceFormat::little_endian, 4}};
  puzzle.test = target ? *target : target_from_bits(header.subspan(72, 4));
  return puzzle;
}

}  // namespace

NonceEncoding NonceEncoding::parse(std::string_view text) {
  if (text == "decimal") return {NonceFormat::decimal};
  if (text == "hex") return {NonceFormat::hex};
  if (text.size() != 4 || !(text.starts_with("be:") || text.starts_with("le:")) || text[3] < '1' || text[3] > '8') {
    throw BadArgument(
        fmt::format("'{}' is no encoding of a nonce; give be:1 to be:8, le:1 to le:8, decimal or hex", text));
  }
  return {text[0] == 'b' ? NonceFormat::big_endian : NonceFormat::little_endian, static_cast<unsigned>(text[3] - '0')};
}

Puzzle bitcoin_puzzle(std::span<const std::uint8_t> header, const BitcoinTarget& target) {
  return header_puzzle(HashFunction::sha256d(), "the Bitcoin header", header, target);
}

Puzzle bitcoin_puzzle(std::span<const std::uint8_t> header) {
  return header_puzzle(HashFunction::sha256d(), "the Bitcoin header", header, std::nullopt);
}

BitcoinTarget BitcoinTarget::from_bytes(std::span<const std::uint8_t> bytes) {
  BitcoinTarget target;
  if (bytes.size() != target.bytes.size())
    throw BadArgument(fmt::format("the target has {} bytes, and must have {}", bytes.size(), target.bytes.size()));
  std::ranges::copy(bytes, target.bytes.begin());
  return target;
}

Puzzle dash_puzzle(std::span<const std::uint8_t> header, const BitcoinTarget& target) {
  return header_puzzle(HashFunction::x11(), "the Dash header", header, target);
}

Puzzle dash_puzzle(std::span<const std::uint8_t> header) {
  return header_puzzle(HashFunction::x11(), "the Dash header", header, std::nullopt);
}

Puzzle amoveo_puzzle(std::span<const std::uint8_t> work, std::span<const std::uint8_t> nonce_start,
                     std::uint32_t difficulty) {
  check_size("Amoveo's work", work, 32);
  check_size("the start of Amoveo's nonce", nonce_start, 15);
  Puzzle puzzle{.prefix = {work.begin(), work.end()}, .test = AmoveoScore{difficulty}};
  std::ranges::copy(nonce_start, std::back_inserter(puzzle.prefix));
  return puzzle;
}

}  // namespace portakern
