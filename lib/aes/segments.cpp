#include "lib/aes/segments.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <fmt/format.h>

#include <portakern/hash_function.hpp>

#include "host/runtime.hpp"
#include "host/wipe.hpp"
#include "lib/aes/gcm_batch.hpp"
#include "lib/aes/random.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t salt_size = 32;
constexpr std::size_t iv_start_size = 7;

Wiped<std::uint8_t> digest_of(Hasher& hasher) {
  std::vector<std::uint8_t> digest = hasher.finish();
  Wiped<std::uint8_t> kept(digest.begin(), digest.end());
  wipe(std::span(digest));
  return kept;
}

// HKDF-SHA-256 of RFC 5869, for one block of output.
Wiped<std::uint8_t> derive_key(std::span<const std::uint8_t> key, const Segments::Header& header,
                               std::span<const std::uint8_t> aad) {
  if (header[0] != header.size())
    throw AuthenticationFailed("the stream's header is damaged, or this is no AES256_GCM_HKDF_1MB stream");
  Hasher extract(HashFunction::hmac_sha256(std::span(header).subspan(1, salt_size)));
  Hasher expand(HashFunction::hmac_sha256(digest_of(extract.update(key))));
  return digest_of(expand.update(aad).update("\x01"));
}

[[noreturn]] void refuse_segment(std::size_t segment) {
  if (segment == 0) throw AuthenticationFailed("the key is wrong, or the data is damaged or cut in its first mebibyte");
  throw AuthenticationFailed(
      fmt::format("the data is damaged, cut, extended or out of order, in the mebibyte after its first {}", segment));
}

}  // namespace

Segments::Header Segments::draw_header() {
  std::array<std::uint32_t, header_size / 4> words{};
  draw_random(words);
  auto header = std::bit_cast<Header>(words);
  header[0] = header_size;
  return header;
}

std::size_t Segments::input_size(Direction direction, std::uint64_t segment) {
  return sealed_size - (segment == 0 ? header_size : 0) - (direction == Direction::encrypt ? tag_size : 0);
}

Segments::Segments(const Device& device, Direction direction, std::span<const std::uint8_t> key,
                   std::span<const std::uint8_t> aad, const Header& header, Timing timing)
    : direction_(direction),
      header_(header),
      aes_(device, derive_key(key, header, aad), timing),
      verdict_(device, refuse_segment) {}

void Segments::queue(std::uint64_t first, bool is_last, const View<const std::uint8_t>& in,
                     const View<std::uint8_t>& out) const {
  const bool seals = direction_ == Direction::encrypt;
  std::vector<GcmMessage> messages;
  std::vector<std::uint8_t> ivs;
  std::size_t read = 0;
  std::size_t written = 0;
  for (std::uint64_t segment = first; messages.empty() || read < in.size(); ++segment) {
    const std::size_t taken = std::min(input_size(direction_, segment), in.size() - read);
    const std::size_t size = seals ? taken : taken - tag_size;
    messages.push_back(
        {.in = read, .out = written, .size = size, .iv = ivs.size(), .tag = (seals ? written : read) + size});
    std::ranges::copy(std::span(header_).last(iv_start_size), std::back_inserter(ivs));
    for (const int shift : {24, 16, 8, 0}) ivs.push_back(static_cast<std::uint8_t>(segment >> shift));
    ivs.push_back(is_last ? 1 : 0);
    read += taken;
    written += seals ? size + tag_size : size;
  }

  Runtime& runtime = aes_.device().runtime();
  const auto on_device = runtime.send<std::uint8_t>(ivs);
  const GcmBytes bytes = seals ? GcmBytes{on_device, {}, in, out, out} : GcmBytes{on_device, {}, in, out, {}, in};
  const std::size_t size = messages.back().size;  // No other is longer.
  // A CPU takes seconds to build the program for short messages, so a tail goes the way of the segments before it.
  const bool goes_as_whole = first > 0 && aes_.device().info().type == DeviceType::cpu;
  queue_gcm_batch(
      aes_.key(), direction_, runtime.send<GcmMessage>(messages), bytes, tag_size,
      {goes_as_whole ? sealed_size : size, size},
      {aes_.device().allocate<std::uint8_t>(messages.size()), verdict_.word(), static_cast<std::uint32_t>(first)});
}

}  // namespace portakern::detail
