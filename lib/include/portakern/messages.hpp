#pragma once

// Where the messages of a batch lie: in records, in a column, or in a list. Hashes and ciphers take them.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include <portakern/buffer.hpp>
#include <portakern/intact.hpp>

namespace portakern {

namespace detail {

template <class T>
concept Offset = std::integral<T> &&(sizeof(T) == 4 || sizeof(T) == 8);

/// A batch's messages, apart from the memory that they lie in.
struct MessageShape {
  std::size_t count = 0;
  std::size_t longest = 0;  // Each record's size, or a bound on a column's messages.
  std::size_t stride = 0;
  std::size_t offset_size = 0;  // 0 for records.
  bool signed_offsets = false;
  std::size_t first_validity_bit = 0;
};

MessageShape shape_of_records(std::size_t bytes, std::size_t count, std::size_t size, std::size_t stride);
MessageShape shape_of_column(std::size_t offsets, std::size_t offset_size, bool signed_offsets, std::size_t longest);

}  // namespace detail

/// Fewer than 2^32 messages on a device.
class Messages {
 public:
  /// `count` messages of `size` bytes, which start `stride` bytes apart: by default, `size`.
  [[nodiscard]] static Messages records(const View<const std::uint8_t>& bytes, std::size_t count, std::size_t size,
                                        std::optional<std::size_t> stride = {}) {
    return {bytes, {}, detail::shape_of_records(bytes.size(), count, size, stride.value_or(size))};
  }

  /// Message i runs from bytes[offsets[i]] up to bytes[offsets[i + 1]], as in Arrow. A part of `offsets` is a slice.
  /// An offset that goes backwards or past the end, or a message of more than `longest` bytes, makes a bad item.
  template <detail::Offset Offset>
  [[nodiscard]] static Messages column(const View<const std::uint8_t>& bytes, const View<Offset>& offsets,
                                       std::optional<std::size_t> longest = {}) {
    return {bytes, offsets.template as<std::uint32_t>(),
            detail::shape_of_column(offsets.size(), sizeof(Offset), std::is_signed_v<Offset>,
                                    longest.value_or(bytes.size()))};
  }

  /// Only the first bits[i] bits of message i, each byte's highest first. More than it has makes a bad item, and so
  /// does a part of a byte for SHA-3, Keccak, BLAKE3 and X11.
  [[nodiscard]] Messages with_bit_lengths(const View<const std::uint64_t>& bits) const;

  /// Message i is null where bit `offset` + i of Arrow's validity bits is 0, each byte's lowest first. With no bytes at
  /// all, none is null. A null's digest is all zeros, and only its offsets can make it a bad item.
  [[nodiscard]] Messages with_validity(const View<const std::uint8_t>& bits, std::size_t offset = 0) const;

  [[nodiscard]] std::size_t count() const { return parts_.shape.count; }

  /// For the library's own use.
  struct Parts {
    View<const std::uint8_t> bytes;
    View<const std::uint32_t> offsets;
    detail::MessageShape shape;
    View<const std::uint64_t> bit_lengths{};
    std::uint64_t base = 0;  // The offset of bytes[0].
    View<const std::uint8_t> validity{};
    bool is_checked = false;  // The offsets are known to be in order.
  };
  [[nodiscard]] const Parts& parts() const {
    intact_.check();
    return parts_;
  }

 private:
  Messages(const View<const std::uint8_t>& bytes, const View<const std::uint32_t>& offsets,
           const detail::MessageShape& shape)
      : parts_{bytes, offsets, shape} {}

  Parts parts_;
  detail::Intact intact_;
};

/// The same in host memory, which outlives this object. There may be any number.
class HostMessages {
 public:
  [[nodiscard]] static HostMessages records(std::span<const std::uint8_t> bytes, std::size_t count, std::size_t size,
                                            std::optional<std::size_t> stride = {}) {
    return HostMessages({bytes, {}, detail::shape_of_records(bytes.size(), count, size, stride.value_or(size))});
  }

  template <std::ranges::contiguous_range Offsets, detail::Offset Offset = std::ranges::range_value_t<Offsets>>
  [[nodiscard]] static HostMessages column(std::span<const std::uint8_t> bytes, const Offsets& offsets) {
    const std::span<const Offset> all(offsets);
    return HostMessages({bytes, std::as_bytes(all),
                         detail::shape_of_column(all.size(), sizeof(Offset), std::is_signed_v<Offset>, bytes.size())});
  }

  /// Each element of a range: a string, or any other run of bytes. The range must not make them as it goes.
  template <std::ranges::input_range Range, class Element = std::ranges::range_reference_t<const Range>>
  requires(std::ranges::contiguous_range<Element>&& std::ranges::borrowed_range<Element> &&
           sizeof(std::ranges::range_value_t<Element>) == 1) HostMessages(const Range& messages) {
    for (auto&& message : messages) {
      parts_.list.emplace_back(reinterpret_cast<const std::uint8_t*>(std::ranges::data(message)),
                               std::ranges::size(message));
    }
    parts_.shape.count = parts_.list.size();
  }

  [[nodiscard]] HostMessages with_bit_lengths(std::span<const std::uint64_t> bits) const;
  [[nodiscard]] HostMessages with_validity(std::span<const std::uint8_t> bits, std::size_t offset = 0) const;

  [[nodiscard]] std::size_t count() const { return parts_.shape.count; }

  /// For the library's own use.
  struct Parts {
    std::span<const std::uint8_t> bytes{};
    std::span<const std::byte> offsets{};
    detail::MessageShape shape{};
    std::span<const std::uint64_t> bit_lengths{};
    std::vector<std::span<const std::uint8_t>> list{};
    std::span<const std::uint8_t> validity{};
  };
  [[nodiscard]] const Parts& parts() const {
    intact_.check();
    return parts_;
  }

 private:
  explicit HostMessages(Parts parts) : parts_(std::move(parts)) {}

  Parts parts_;
  detail::Intact intact_;
};

}  // namespace portakern
