#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <portakern/aes.hpp>

#include "host/region.hpp"

namespace portakern {
namespace {

constexpr std::size_t block_size = Aes::block_size;

void check_room(std::size_t needed, std::size_t size) {
  if (size < needed) throw BadArgument(fmt::format("the output has {} bytes, and needs {} or more", size, needed));
}

std::size_t size_without_padding(std::span<const std::uint8_t> block) {
  const std::size_t padding = block.back();
  if (padding < 1 || padding > block_size ||
      !std::ranges::all_of(block.last(padding), [&](std::uint8_t byte) { return byte == padding; })) {
    throw AuthenticationFailed(
        "bad padding: the key is wrong, or the ciphertext is damaged or was made without padding");
  }
  return block_size - padding;
}

}  // namespace

void EcbStream::transform(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const {
  direction_ == Direction::encrypt ? aes_.encrypt_ecb(in, out) : aes_.decrypt_ecb(in, out);
}

std::size_t EcbStream::update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) {
  check_room(in.size() + block_size, out.size());
  if (detail::check_overlap(std::as_bytes(in), std::as_bytes(out))) {
    throw BadArgument("a stream cannot work in place, since it holds bytes back; give it another output");
  }
  // Any whole block may be the last, which has the padding.
  const std::size_t always_held = direction_ == Direction::decrypt && padding_ == Padding::pkcs7 ? 1 : 0;
  const std::size_t available = held_size_ + in.size();
  const std::size_t ready = (available - std::min(available, always_held)) / block_size * block_size;

  std::size_t written = 0;
  if (ready > 0 && held_size_ > 0) {
    const auto completion = in.first(block_size - held_size_);
    std::ranges::copy(completion, std::span(held_).subspan(held_size_).begin());
    transform(held_, out.first(block_size));
    in = in.subspan(completion.size());
    held_size_ = 0;
    written = block_size;
  }
  transform(in.first(ready - written), out.subspan(written, ready - written));
  std::ranges::copy(in.subspan(ready - written), std::span(held_).subspan(held_size_).begin());
  held_size_ = available - ready;
  return ready;
}

std::size_t EcbStream::finish(std::span<std::uint8_t> out) {
  check_room(block_size, out.size());
  const std::size_t size = std::exchange(held_size_, 0);
  auto block = std::exchange(held_, {});
  if (padding_ == Padding::none && size == 0) return 0;

  if (direction_ == Direction::encrypt) {
    if (padding_ == Padding::none) {
      throw BadArgument(
          fmt::format("the plaintext ends {} bytes into a 16-byte block; pad it, or turn padding on", size));
    }
    std::ranges::fill(std::span(block).subspan(size), static_cast<std::uint8_t>(block_size - size));
    transform(block, out.first(block_size));
    return block_size;
  }
  if (size != block_size) {
    throw AuthenticationFailed(size == 0
                                   ? "the ciphertext is empty, but with padding it has a block or more"
                                   : fmt::format("the ciphertext is cut: it ends {} bytes into a 16-byte block", size));
  }
  transform(block, block);
  const auto plain = std::span(block).first(size_without_padding(block));
  std::ranges::copy(plain, out.begin());
  return plain.size();
}

}  // namespace portakern
