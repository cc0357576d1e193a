#include "lib/search/puzzle.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include <fmt/format.h>

namespace portakern::detail {
namespace {

using Bytes = std::vector<std::uint8_t>;

bool is_text(const NonceEncoding& encoding) {
  return encoding.format == NonceFormat::decimal || encoding.format == NonceFormat::hex;
}

const Puzzle& with_layout_checked(const Puzzle& puzzle) {
  if (!is_text(puzzle.nonce) && (puzzle.nonce.bytes < 1 || puzzle.nonce.bytes > 8)) {
    throw BadArgument(fmt::format("a nonce of {} bytes was asked for; it can have 1 to 8", puzzle.nonce.bytes));
  }
  for (const auto& [name, size] : {std::pair("prefix", puzzle.prefix.size()), {"suffix", puzzle.suffix.size()}}) {
    if (size > Puzzle::max_part_size) {
      throw LimitExceeded(fmt::format("the {} has {} bytes; the limit is {}", name, size, Puzzle::max_part_size));
    }
  }
  return puzzle;
}

Bytes ones_after(std::uint64_t zero_bits, std::size_t size) {
  Bytes bytes(size, 0xff);
  for (std::size_t i = 0; i < size && 8 * i < zero_bits; ++i) {
    bytes[i] = static_cast<std::uint8_t>(0xff >> std::min<std::uint64_t>(zero_bits - 8 * i, 8));
  }
  return bytes;
}

Bytes target_of(const Puzzle& puzzle) {
  const std::size_t size = puzzle.function.digest_size();
  if (const auto* score = std::get_if<AmoveoScore>(&puzzle.test)) {
    return ones_after((std::uint64_t{score->difficulty} + 1) / 256, size);
  }
  if (const auto* zeros = std::get_if<ZeroBits>(&puzzle.test)) {
    if (zeros->count <= 8 * size) return ones_after(zeros->count, size);
    throw BadArgument(fmt::format("{} zero bits were asked for, but a digest of {} has only {} bits", zeros->count,
                                  puzzle.function.name(), 8 * size));
  }
  const auto* bitcoin = std::get_if<BitcoinTarget>(&puzzle.test);
  Bytes target =
      bitcoin != nullptr ? Bytes(bitcoin->bytes.begin(), bitcoin->bytes.end()) : std::get<Target>(puzzle.test).bytes;
  if (target.size() == size) return target;
  throw BadArgument(fmt::format("the target has {} bytes, and must have the {} of a digest of {}", target.size(), size,
                                puzzle.function.name()));
}

bool is_exact(const Puzzle& puzzle) {
  const auto* target = std::get_if<Target>(&puzzle.test);
  return target != nullptr && target->exact;
}

// A device has other bits where a digest is shorter than a word, so the bounds allow any.
std::uint32_t first_word(std::span<const std::uint8_t> bytes, std::uint8_t filling = 0xff) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < 4; ++i) word = word << 8 | (i < bytes.size() ? bytes[i] : filling);
  return word;
}

std::uint64_t amoveo_score(std::span<const std::uint8_t> digest) {
  const auto byte = [&](std::size_t i) -> unsigned {
    return i < digest.size() ? digest[i] : i == digest.size() ? 0xff : 0;
  };
  std::size_t zero_bytes = 0;
  while (byte(zero_bytes) == 0) ++zero_bytes;
  const auto zero_bits = static_cast<unsigned>(std::countl_zero(static_cast<std::uint8_t>(byte(zero_bytes))));
  const unsigned following = (byte(zero_bytes) << 8 | byte(zero_bytes + 1)) >> (7 - zero_bits) & 0xff;
  return 256 * (8 * zero_bytes + zero_bits) + following;
}

}  // namespace

CheckedPuzzle::CheckedPuzzle(const Puzzle& puzzle)
    : puzzle_(with_layout_checked(puzzle)),
      after_prefix_(puzzle.function),
      target_(target_of(puzzle)),
      least_(is_exact(puzzle) ? first_word(target_, 0) : 0),
      limit_(first_word(target_) - least_) {
  after_prefix_.update(puzzle.prefix);
}

std::uint64_t CheckedPuzzle::last_nonce_of(const NonceRange& range) const {
  const std::uint64_t highest =
      std::numeric_limits<std::uint64_t>::max() >> (is_text(puzzle_.nonce) ? 0 : 64 - 8 * puzzle_.nonce.bytes);
  if (range.from > highest || (range.count > 0U && *range.count - 1 > highest - range.from)) {
    throw BadArgument(fmt::format("the range from {} passes {}, the last nonce that its encoding holds; shorten it",
                                  range.from, highest));
  }
  return range.count ? range.from + (*range.count - 1) : highest;
}

Bytes CheckedPuzzle::encoded(std::uint64_t nonce) const {
  const NonceEncoding& encoding = puzzle_.nonce;
  if (is_text(encoding)) {
    const std::string text = encoding.format == NonceFormat::hex ? fmt::format("{:x}", nonce) : std::to_string(nonce);
    return {text.begin(), text.end()};
  }
  Bytes bytes(encoding.bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(nonce >> 8 * i);
  if (encoding.format == NonceFormat::big_endian) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

Bytes CheckedPuzzle::message_for(std::uint64_t nonce) const {
  Bytes message = puzzle_.prefix;
  std::ranges::copy(encoded(nonce), std::back_inserter(message));
  message.insert(message.end(), puzzle_.suffix.begin(), puzzle_.suffix.end());
  return message;
}

Bytes CheckedPuzzle::digest_for(std::uint64_t nonce) const {
  HashState state = after_prefix_;
  state.update(encoded(nonce));
  state.update(puzzle_.suffix);
  return state.digest({});
}

bool CheckedPuzzle::passes(std::span<const std::uint8_t> digest) const {
  if (const auto* score = std::get_if<AmoveoScore>(&puzzle_.test)) return amoveo_score(digest) > score->difficulty;
  if (is_exact(puzzle_)) return std::ranges::equal(digest, target_);
  return leads_with_last_word() ? Bytes(digest.rbegin(), digest.rend()) <= target_
                                : Bytes(digest.begin(), digest.end()) <= target_;
}

bool CheckedPuzzle::is_candidate(std::span<const std::uint8_t> digest) const {
  return (leads_with_last_word() ? first_word(Bytes(digest.rbegin(), digest.rend())) : first_word(digest)) - least_ <=
         limit_;
}

}  // namespace portakern::detail
