#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <portakern/device.hpp>

namespace portakern {

namespace detail {
class AesCipher;
}

/// AES under one key, on one device. Copies share the expanded key, and any thread may use them.
class Aes {
 public:
  static constexpr std::size_t block_size = 16;

  /// A key of 16, 24 or 32 bytes picks AES-128, AES-192 or AES-256. Any other length is a BadArgument.
  Aes(const Device& device, std::span<const std::uint8_t> key);
  Aes(const Aes&) = default;
  Aes& operator=(const Aes&) = default;

  /// ECB without padding: `in` and `out` have the same whole number of blocks.
  void encrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const;
  void encrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;
  void decrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const;
  void decrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;

 private:
  std::shared_ptr<const detail::AesCipher> cipher_;
};

enum class Direction { encrypt, decrypt };
enum class Padding { none, pkcs7 };

/// One message in ECB, given in pieces of any sizes.
class EcbStream {
 public:
  EcbStream(const Aes& aes, Direction direction, Padding padding = Padding::pkcs7)
      : aes_(aes), direction_(direction), padding_(padding) {}

  /// Returns how many bytes it wrote. `out` is a block longer than `in`, or more, and does not overlap it.
  std::size_t update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out);

  /// Writes the rest, at most a block, returns its size, and starts a new message. Throws AuthenticationFailed for a
  /// cut ciphertext or bad padding, and BadArgument for a plaintext that would need padding and has none.
  std::size_t finish(std::span<std::uint8_t> out);

 private:
  void transform(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;

  Aes aes_;
  Direction direction_;
  Padding padding_;
  std::array<std::uint8_t, Aes::block_size> held_{};
  std::size_t held_size_ = 0;
};

}  // namespace portakern
