#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/device.hpp>

namespace portakern {

/// A signed integer of up to max_bits bits that lives on a device.
///
/// Its limbs never change, so a copy is cheap and `a += a` is safe. An operation waits only to learn the sign or the
/// length of its result. Both operands are of one Device. A result that cannot fit is a LimitExceeded.
class Integer {
 public:
  static constexpr std::uint64_t max_bits = std::uint64_t{1} << 35;

  /// Zero.
  explicit Integer(const Device& device) : device_(device) {}

  template <std::integral T>
  requires(sizeof(T) <= 8) Integer(const Device& device, T value)
      : Integer(from_word(device, magnitude_of(value), value < T{})) {}

  /// An optional sign, then `0x` and hex digits, or a decimal number below 2^64. Blanks, line ends and underscores are
  /// skipped. A stray character is a BadArgument that gives its position.
  Integer(const Device& device, std::string_view text);

  /// Limbs are 32-bit words of the magnitude, the lowest first, as GMP's mpz_import and mpz_export have them with
  /// order -1, size 4, endian 0 and no nails. These copy them.
  [[nodiscard]] static Integer from_limbs(const Device& device, std::span<const std::uint32_t> limbs,
                                          bool negative = false);
  [[nodiscard]] static Integer from_limbs(const Device& device, const View<const std::uint32_t>& limbs,
                                          bool negative = false);
  [[nodiscard]] std::vector<std::uint32_t> to_limbs() const { return device_.download(limbs_); }

  /// The magnitude where it lies, with no leading zero.
  [[nodiscard]] const View<const std::uint32_t>& limbs() const { return limbs_; }
  [[nodiscard]] const Device& device() const { return device_; }

  /// -1, 0 or 1.
  [[nodiscard]] int sign() const { return limbs_.empty() ? 0 : negative_ ? -1 : 1; }
  /// Of the magnitude; 0 for zero.
  [[nodiscard]] std::uint64_t bit_length() const;
  /// Such as "-0x1f".
  [[nodiscard]] std::string to_hex() const;

  Integer operator+() const { return *this; }
  Integer operator-() const;
  friend Integer abs(const Integer& a) { return a.sign() < 0 ? -a : a; }

  friend Integer operator+(const Integer& a, const Integer& b);
  friend Integer operator-(const Integer& a, const Integer& b) { return a + -b; }
  friend Integer operator<<(const Integer& a, std::uint64_t bits);
  /// Rounds down, as a shift of a built-in integer does.
  friend Integer operator>>(const Integer& a, std::uint64_t bits);

  Integer& operator+=(const Integer& b) { return *this = *this + b; }
  Integer& operator-=(const Integer& b) { return *this = *this - b; }
  Integer& operator<<=(std::uint64_t bits) { return *this = *this << bits; }
  Integer& operator>>=(std::uint64_t bits) { return *this = *this >> bits; }

  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b);
  friend bool operator==(const Integer& a, const Integer& b) { return std::is_eq(a <=> b); }

  /// For the library's own use: takes limbs that nothing will change, and drops their leading zeros.
  [[nodiscard]] static Integer take(const Device& device, const View<const std::uint32_t>& limbs, bool negative);

 private:
  template <class T>
  static std::uint64_t magnitude_of(T value) {
    return value < T{} ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
  }
  static Integer from_word(const Device& device, std::uint64_t magnitude, bool negative);

  Device device_;
  View<const std::uint32_t> limbs_;
  bool negative_ = false;  // Means nothing for zero.
};

}  // namespace portakern
