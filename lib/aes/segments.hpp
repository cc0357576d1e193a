#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <portakern/aes_stream.hpp>
#include <portakern/verdict.hpp>

namespace portakern::detail {

/// The format of a sealed stream: a header, and segments that are each a GCM message and its tag. The header is its own
/// size, a salt, and the start of each IV. With it, the first segment has as many bytes as the others.
class Segments {
 public:
  static constexpr std::size_t header_size = 40;
  static constexpr std::size_t tag_size = 16;
  static constexpr std::size_t sealed_size = std::size_t{1} << 20;
  /// Each is numbered in 32 bits, in its IV and in a verdict.
  static constexpr std::uint64_t most = 0xffffffff;

  using Header = std::array<std::uint8_t, header_size>;
  [[nodiscard]] static Header draw_header();

  /// The bytes that a whole segment takes in, going in that direction.
  [[nodiscard]] static std::size_t input_size(Direction direction, std::uint64_t segment);

  /// Derives the stream's own key. Throws AuthenticationFailed for a header that is none.
  Segments(const Device& device, Direction direction, std::span<const std::uint8_t> key,
           std::span<const std::uint8_t> aad, const Header& header, Timing timing);

  /// Queues the segments from `first` on that `in` has, as one batch. All are whole, or else it `is_last` and only one.
  void queue(std::uint64_t first, bool is_last, const View<const std::uint8_t>& in,
             const View<std::uint8_t>& out) const;

  /// Waits, and throws AuthenticationFailed if any segment so far was wrong.
  void check() const { verdict_.check(); }

 private:
  Direction direction_;
  Header header_;
  Aes aes_;
  Verdict verdict_;
};

}  // namespace portakern::detail
