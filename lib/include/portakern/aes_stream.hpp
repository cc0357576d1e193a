#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <portakern/aes.hpp>

namespace portakern {

enum class Direction { encrypt, decrypt };
enum class Padding { none, pkcs7 };

/// One message in ECB, CBC, CTR or XTS, given in pieces of any sizes.
///
/// It holds back what is short of a block or a sector, and when it removes padding, the last block. Those bytes and
/// CBC's chain are kept on the host, so a call on views waits whenever it has to fetch them.
///
/// A call whose arguments are refused changes nothing. After any other exception, every call is a BadArgument.
class AesStream {
 public:
  [[nodiscard]] static AesStream ecb(const Aes& aes, Direction direction, Padding padding = Padding::pkcs7);
  [[nodiscard]] static AesStream cbc(const Aes& aes, Direction direction, std::span<const std::uint8_t> iv,
                                     Padding padding = Padding::pkcs7);
  [[nodiscard]] static AesStream ctr(const Aes& aes, std::span<const std::uint8_t> iv, std::uint64_t position = 0);
  [[nodiscard]] static AesStream xts(const AesXts& xts, Direction direction, const Sectors& sectors = {});

  AesStream(AesStream&&) noexcept;
  AesStream& operator=(AesStream&&) noexcept;
  ~AesStream();

  /// Returns how many bytes it wrote. An `out` that is a block or a sector longer than `in` always has room.
  std::size_t update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  std::size_t update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out);

  /// Writes the rest, at most a block or a sector, returns its size, and ends the stream. Throws AuthenticationFailed
  /// for a cut ciphertext or bad padding, and BadArgument for a plaintext whose end the mode cannot take.
  std::size_t finish(const View<std::uint8_t>& out);
  std::size_t finish(std::span<std::uint8_t> out);

 private:
  class State;
  explicit AesStream(std::unique_ptr<State> state);
  State& state();

  std::unique_ptr<State> state_;
};

}  // namespace portakern
