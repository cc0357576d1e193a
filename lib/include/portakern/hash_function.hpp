#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/device.hpp>

namespace portakern {

namespace detail {
struct HashPlan;
class HashState;
}  // namespace detail

/// CubeHashI+R/B+F-H. The default is X11's CubeHash16/32-512.
struct CubeHashParameters {
  static constexpr unsigned max_rounds = 1 << 16;

  unsigned initial_rounds = 160;  ///< From 1 to max_rounds, as are the other two.
  unsigned block_rounds = 16;
  unsigned block_bytes = 32;  ///< From 1 to 128.
  unsigned final_rounds = 160;
  unsigned digest_bits = 512;  ///< A multiple of 8, from 8 to 512.
};

/// A hash function with its parameters. It belongs to no device, and a copy is cheap.
class HashFunction {
 public:
  [[nodiscard]] static HashFunction sha256();
  /// SHA-256 of the SHA-256 digest, as Bitcoin has it.
  [[nodiscard]] static HashFunction sha256d();
  [[nodiscard]] static HashFunction sha384();
  [[nodiscard]] static HashFunction sha512();
  [[nodiscard]] static HashFunction sha3_256();
  [[nodiscard]] static HashFunction sha3_512();
  /// SHA3-256 with Keccak's first padding, as Ethereum has it.
  [[nodiscard]] static HashFunction keccak256();
  /// A key of any length. What comes of it is wiped: on the host when the last copy dies, and on a device after each
  /// call.
  [[nodiscard]] static HashFunction hmac_sha256(std::span<const std::uint8_t> key);
  [[nodiscard]] static HashFunction hmac_sha384(std::span<const std::uint8_t> key);
  [[nodiscard]] static HashFunction hmac_sha512(std::span<const std::uint8_t> key);
  [[nodiscard]] static HashFunction hmac_sha3_256(std::span<const std::uint8_t> key);
  [[nodiscard]] static HashFunction hmac_sha3_512(std::span<const std::uint8_t> key);
  [[nodiscard]] static HashFunction hmac_keccak256(std::span<const std::uint8_t> key);

  /// A digest may have any size from 1 byte, and a shorter one is the start of a longer one.
  [[nodiscard]] static HashFunction blake3(std::size_t digest_size = 32);
  /// The key has 32 bytes, and is wiped as HMAC's is.
  [[nodiscard]] static HashFunction blake3_keyed(std::span<const std::uint8_t> key, std::size_t digest_size = 32);
  /// Each message is key material, and its digest is the key for `context`: a fixed text that names the purpose.
  [[nodiscard]] static HashFunction blake3_derive_key(std::string_view context, std::size_t digest_size = 32);

  [[nodiscard]] static HashFunction cubehash(const CubeHashParameters& parameters = {});
  /// Dash's chain of eleven hashes. Its 32 bytes are in the function's own order, which explorers show reversed.
  [[nodiscard]] static HashFunction x11();

  /// "sha256", "sha256d", "sha384", "sha512", "sha3-256", "sha3-512", "keccak256", "blake3", "blake3-BITS", "x11",
  /// "cubehashI+R/B+F-H", or "cubehashR/B-H" for 10 R initial and final rounds, in any letter case. Anything else is a
  /// BadArgument.
  [[nodiscard]] static HashFunction parse(std::string_view name);

  HashFunction(const HashFunction&) = default;
  HashFunction& operator=(const HashFunction&) = default;

  /// The HMAC of a SHA-2 or SHA-3 function, or BLAKE3's keyed mode. Any other, and one that has a key, is a
  /// BadArgument.
  [[nodiscard]] HashFunction with_key(std::span<const std::uint8_t> key) const;

  /// Such as "sha256" or "cubehash160+16/32+160-512". It tells nothing of a key.
  [[nodiscard]] const std::string& name() const;
  /// In bytes.
  [[nodiscard]] std::size_t digest_size() const;

  /// For the library's own use.
  explicit HashFunction(const detail::HashPlan& plan);
  [[nodiscard]] const detail::HashPlan& plan() const { return *plan_; }

 private:
  std::shared_ptr<const detail::HashPlan> plan_;
};

/// Hashes one message, given in pieces of any sizes. That is serial work for the host, but for BLAKE3, which uses
/// all of a device where it is given one, and all the host's cores for a large piece where it is not.
class Hasher {
 public:
  explicit Hasher(const HashFunction& function);
  /// A copy goes on from the same place.
  Hasher(const Hasher& other);
  Hasher& operator=(const Hasher& other);
  ~Hasher();

  Hasher& update(std::span<const std::uint8_t> bytes);
  Hasher& update(std::string_view text);
  /// These wait for the device. After an exception, nothing has been taken in.
  Hasher& update(const Device& device, const View<const std::uint8_t>& bytes);
  Hasher& update(const Device& device, std::span<const std::uint8_t> bytes);

  /// Fills `piece` with the bytes from `offset` on.
  using Reader = std::function<void(std::uint64_t offset, std::span<std::uint8_t> piece)>;
  /// Takes `size` bytes, such as a file's. BLAKE3 calls `read` on all the host's cores at once, and the other hashes in
  /// order on this thread. If that throws, nothing has been taken in.
  Hasher& update(std::uint64_t size, const Reader& read);

  /// The digest of all so far. More may follow.
  [[nodiscard]] std::vector<std::uint8_t> finish() const;
  /// The same, as if the highest `bits` bits of `last_byte`, fewer than eight, came last. SHA-3, Keccak, BLAKE3 and X11
  /// take none.
  [[nodiscard]] std::vector<std::uint8_t> finish(std::uint8_t last_byte, unsigned bits) const;

 private:
  std::unique_ptr<detail::HashState> state_;
};

}  // namespace portakern
