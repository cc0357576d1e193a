#pragma once

// A stream of any length under a 32-byte key, in Tink's AES-GCM-HKDF format with the parameters of AES256_GCM_HKDF_1MB.
// Each stream has a random salt and so a key of its own, and each mebibyte of it is authenticated by itself.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <portakern/device.hpp>
#include <portakern/timing.hpp>

namespace portakern {

namespace detail {
class SegmentStream;
}

inline constexpr std::size_t stream_key_size = 32;

/// Seals one stream, given in pieces of any sizes and in either form. It holds up to a segment back on the device,
/// since the last one is marked.
///
/// update() and finish() return how many bytes they wrote. `out` lies apart from `in`, and has room for those.
/// A call whose arguments are refused changes nothing. After any other
/// exception, and after finish(), every call is a BadArgument.
class StreamSealer {
 public:
  /// This waits for the device.
  StreamSealer(const Device& device, std::span<const std::uint8_t> key, std::span<const std::uint8_t> aad = {},
               Timing timing = Timing::fastest);
  StreamSealer(StreamSealer&&) noexcept;
  StreamSealer& operator=(StreamSealer&&) noexcept;
  ~StreamSealer();

  /// Enough for update() of that many bytes, at any place in a stream, and for finish() after it.
  [[nodiscard]] static std::size_t room_for(std::size_t size);

  std::size_t update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  std::size_t update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out);
  std::size_t finish(const View<std::uint8_t>& out);
  std::size_t finish(std::span<std::uint8_t> out);

 private:
  std::unique_ptr<detail::SegmentStream> stream_;
};

/// Opens one, by the same rules. It writes no plaintext that is not authentic at its place, but only finish() tells
/// that the stream was whole.
///
/// A wrong segment gets zeros, and is an AuthenticationFailed: from a call on host spans, and from finish(), which
/// waits. update() on views waits only for the stream's first 40 bytes, from which the key is derived.
class StreamOpener {
 public:
  StreamOpener(const Device& device, std::span<const std::uint8_t> key, std::span<const std::uint8_t> aad = {},
               Timing timing = Timing::fastest);
  StreamOpener(StreamOpener&&) noexcept;
  StreamOpener& operator=(StreamOpener&&) noexcept;
  ~StreamOpener();

  [[nodiscard]] static std::size_t room_for(std::size_t size);

  std::size_t update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  std::size_t update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out);
  std::size_t finish(const View<std::uint8_t>& out);
  std::size_t finish(std::span<std::uint8_t> out);

 private:
  std::unique_ptr<detail::SegmentStream> stream_;
};

}  // namespace portakern
