#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <portakern/device.hpp>
#include <portakern/timing.hpp>

namespace portakern {

namespace detail {
class AesKey;
}

/// AES under one key, on one device. <portakern/aes_gcm.hpp> and <portakern/aes_stream.hpp> take it too.
///
/// Copies share the expanded key, which is wiped on the host and the device when the last one dies. Any thread may use
/// them. In each call `in` and `out` have the same size, and an IV has 16 bytes.
class Aes {
 public:
  static constexpr std::size_t block_size = 16;

  /// A key of 16, 24 or 32 bytes picks AES-128, AES-192 or AES-256. Any other length is a BadArgument.
  /// This waits for the device.
  Aes(const Device& device, std::span<const std::uint8_t> key, Timing timing = Timing::fastest);
  Aes(const Aes&) = default;
  Aes& operator=(const Aes&) = default;

  /// Throws what the constructor would for a key of that length, with no device.
  static void check_key_size(std::size_t size);

  /// The same key, whose calls go on another queue of its context: see Device::new_queue. Nothing is copied.
  [[nodiscard]] Aes on(const Device& device) const;

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] bool is_constant_time() const;

  /// ECB and CBC take whole blocks, and add no padding.
  void encrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const;
  void encrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;
  void decrypt_ecb(const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const;
  void decrypt_ecb(std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;

  /// CBC encryption is serial, so one core of the host does it. The form on views waits too.
  void encrypt_cbc(std::span<const std::uint8_t> iv, const View<const std::uint8_t>& in,
                   const View<std::uint8_t>& out) const;
  void encrypt_cbc(std::span<const std::uint8_t> iv, std::span<const std::uint8_t> in,
                   std::span<std::uint8_t> out) const;
  void decrypt_cbc(std::span<const std::uint8_t> iv, const View<const std::uint8_t>& in,
                   const View<std::uint8_t>& out) const;
  void decrypt_cbc(std::span<const std::uint8_t> iv, std::span<const std::uint8_t> in,
                   std::span<std::uint8_t> out) const;

  /// CTR, which is its own inverse. The IV is the first counter, a big-endian number of 128 bits. `position` is the
  /// byte of the keystream that meets in[0].
  void ctr(std::span<const std::uint8_t> iv, const View<const std::uint8_t>& in, const View<std::uint8_t>& out,
           std::uint64_t position = 0) const;
  void ctr(std::span<const std::uint8_t> iv, std::span<const std::uint8_t> in, std::span<std::uint8_t> out,
           std::uint64_t position = 0) const;
  void keystream(std::span<const std::uint8_t> iv, const View<std::uint8_t>& out, std::uint64_t position = 0) const;
  void keystream(std::span<const std::uint8_t> iv, std::span<std::uint8_t> out, std::uint64_t position = 0) const;

  /// For the library's own use.
  [[nodiscard]] const detail::AesKey& key() const { return *key_; }

 private:
  std::shared_ptr<const detail::AesKey> key_;
};

/// A run of XTS sectors. A sector's number is its tweak, little-endian, and stays below 2^64.
struct Sectors {
  std::size_t size = 512;  ///< From 16 bytes to 16 MiB.
  std::uint64_t first = 0;
  /// What the number grows by for each sector: 1 or more. LUKS2 counts 512-byte units, so its 4096-byte sectors take 8.
  std::uint64_t step = 1;
};

/// XTS, with ciphertext stealing. The last sector may be shorter than the others, but has 16 bytes or more.
class AesXts {
 public:
  /// The data's key, then the tweak's: 32, 48 or 64 bytes in all. The two should differ.
  AesXts(const Device& device, std::span<const std::uint8_t> key, Timing timing = Timing::fastest);

  /// As those of Aes.
  static void check_key_size(std::size_t size);
  [[nodiscard]] AesXts on(const Device& device) const;

  [[nodiscard]] const Device& device() const { return data_.device(); }
  [[nodiscard]] bool is_constant_time() const { return data_.is_constant_time(); }

  void encrypt(const Sectors& sectors, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const;
  void encrypt(const Sectors& sectors, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;
  void decrypt(const Sectors& sectors, const View<const std::uint8_t>& in, const View<std::uint8_t>& out) const;
  void decrypt(const Sectors& sectors, std::span<const std::uint8_t> in, std::span<std::uint8_t> out) const;

 private:
  Aes data_;
  Aes tweak_;
};

}  // namespace portakern
