#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace portakern::python {

/// Which items are null, as Arrow's validity bits. It has no bytes until one is.
class Validity {
 public:
  explicit Validity(std::size_t count = 0) : count_(count) {}

  static bool is_set(const std::uint8_t* bits, std::size_t index) { return (bits[index / 8] >> index % 8 & 1) != 0; }

  [[nodiscard]] std::span<const std::uint8_t> bits() const { return bits_; }
  [[nodiscard]] std::size_t null_count() const { return null_count_; }
  [[nodiscard]] bool is_null(std::size_t index) const { return !bits_.empty() && !is_set(bits_.data(), index); }

  void set_null(std::size_t index) {
    if (is_null(index)) return;
    bits_.resize((count_ + 7) / 8, 0xff);
    bits_[index / 8] ^= static_cast<std::uint8_t>(1U << index % 8);
    ++null_count_;
  }

  /// Takes the nulls of `count` items from `first` on, out of another array's bits from `offset` on.
  void copy_nulls(std::size_t first, std::size_t count, const std::uint8_t* bits, std::size_t offset) {
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_set(bits, offset + i)) set_null(first + i);
    }
  }

 private:
  std::size_t count_;
  std::size_t null_count_ = 0;
  std::vector<std::uint8_t> bits_;
};

}  // namespace portakern::python
