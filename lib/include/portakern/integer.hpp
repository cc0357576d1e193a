#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <portakern/device.hpp>

namespace portakern {

/// A signed integer of up to max_bits bits that lives on a device.
///
/// Its limbs never change, so a copy is cheap and `a *= a` is safe. An operation waits only to learn the sign or the
/// length of its result. Both operands are of one Device, or one is a built-in integer. A result that cannot fit is a
/// LimitExceeded.
class Integer {
 public:
  static constexpr std::uint64_t max_bits = std::uint64_t{1} << 35;
  /// Of the shorter operand of gcd and invert.
  static constexpr std::uint64_t max_gcd_bits = std::uint64_t{1} << 24;
  static constexpr std::uint64_t max_prime_test_bits = std::uint64_t{1} << 20;

  /// Zero.
  explicit Integer(const Device& device) : device_(device) {}

  template <std::integral T>
  requires(sizeof(T) <= 8) Integer(const Device& device, T value)
      : Integer(from_word(device, magnitude_of(value), value < T{})) {}

  /// An optional sign, then decimal digits, or `0x` and hex digits. Blanks, line ends, a backslash before one, and
  /// underscores are skipped. A whole decimal number may have a point and an exponent, as 1.5e+3 has. A fraction, the
  /// ambiguous 1.000, or a stray character is a BadArgument that names it.
  Integer(const Device& device, std::string_view text);

  /// It stays on its device.
  template <std::integral T>
  Integer& operator=(T value) {
    *this = Integer(device_, value);
    return *this;
  }

  explicit operator bool() const { return sign() != 0; }
  /// A value that T cannot hold is a LimitExceeded.
  template <std::integral T>
  requires(sizeof(T) <= 8) explicit operator T() const {
    return static_cast<T>(to_word(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }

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
  /// Such as "-31".
  [[nodiscard]] std::string to_string() const;
  /// Such as "-0x1f".
  [[nodiscard]] std::string to_hex() const;

  Integer operator+() const { return *this; }
  Integer operator-() const;

  friend Integer operator+(const Integer& a, const Integer& b);
  friend Integer operator*(const Integer& a, const Integer& b);
  friend Integer operator<<(const Integer& a, std::uint64_t bits);
  /// Rounds down, as a shift of a built-in integer does.
  friend Integer operator>>(const Integer& a, std::uint64_t bits);
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b);

  /// For the library's own use: takes limbs that nothing will change, and drops their leading zeros.
  [[nodiscard]] static Integer take(const Device& device, const View<const std::uint32_t>& limbs, bool negative);

 private:
  template <class T>
  static std::uint64_t magnitude_of(T value) {
    return value < T{} ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
  }
  static Integer from_word(const Device& device, std::uint64_t magnitude, bool negative);
  /// In two's complement.
  [[nodiscard]] std::uint64_t to_word(std::int64_t lowest, std::uint64_t highest) const;

  Device device_;
  View<const std::uint32_t> limbs_;
  bool negative_ = false;  // Means nothing for zero.
};

namespace detail {

template <class T>
concept IntegerOperand = std::derived_from<T, Integer> || std::integral<T>;
/// Integers and built-in integers, but not the latter alone.
template <class... T>
concept IntegerOperands = (IntegerOperand<T> && ...) && !(std::integral<T> && ...);

template <class First, class... Others>
const Device& device_among(const First& first, const Others&... others) {
  if constexpr (std::integral<First>) {
    return device_among(others...);
  } else {
    return first.device();
  }
}

inline const Integer& as_integer(const Device&, const Integer& a) { return a; }
Integer as_integer(const Device& device, std::integral auto a) { return {device, a}; }

auto with_integers(const auto& function, const auto&... operands) {
  const Device& device = device_among(operands...);
  return function(as_integer(device, operands)...);
}

Integer bitwise_and(const Integer& a, const Integer& b);
Integer bitwise_or(const Integer& a, const Integer& b);
Integer bitwise_xor(const Integer& a, const Integer& b);
Integer gcd_of(const Integer& a, const Integer& b);
std::optional<Integer> inverse_of(const Integer& a, const Integer& modulus);
bool passes_prime_test(const Integer& a);

}  // namespace detail

struct Division {
  Integer quotient;
  Integer remainder;
};

/// As C++ divides: the quotient is cut towards zero, and the remainder has the sign of `a`. A zero `b` is a
/// BadArgument.
[[nodiscard]] Division divide(const Integer& a, const Integer& b);
/// As Python divides: the quotient is rounded down, and the remainder has the sign of `b`.
[[nodiscard]] Division floor_divide(const Integer& a, const Integer& b);

/// Rounded down. A negative `a` is a BadArgument.
[[nodiscard]] Integer sqrt(const Integer& a);
/// 0^0 is 1.
[[nodiscard]] Integer pow(const Integer& base, std::uint64_t exponent);
/// From 0 to modulus - 1. A negative exponent takes the base's inverse. If there is none, or the modulus is below 1,
/// that is a BadArgument. For many at once, see <portakern/modular.hpp>.
[[nodiscard]] Integer powmod(const Integer& base, const Integer& exponent, const Integer& modulus);
[[nodiscard]] inline Integer abs(const Integer& a) { return a.sign() < 0 ? -a : a; }

// Below, all operands but one may be built-in integers. Being templates, these give way to a program's own functions of
// the same names.

/// Never negative. That of 0 and 0 is 0.
template <class A = Integer, class B = Integer>
requires detail::IntegerOperands<A, B>
[[nodiscard]] Integer gcd(const A& a, const B& b) { return detail::with_integers(detail::gcd_of, a, b); }
/// From 0 to modulus - 1, or nothing if the two have a common factor. A modulus below 1 is a BadArgument.
template <class A = Integer, class B = Integer>
requires detail::IntegerOperands<A, B>
[[nodiscard]] std::optional<Integer> invert(const A& a, const B& modulus) {
  return detail::with_integers(detail::inverse_of, a, modulus);
}
/// By the Baillie-PSW test, which no known composite passes. No number below 2 does.
template <std::derived_from<Integer> A = Integer>
[[nodiscard]] bool is_probable_prime(const A& a) {
  return detail::passes_prime_test(a);
}

template <class A, class B>
requires detail::IntegerOperands<A, B>
[[nodiscard]] Division divide(const A& a, const B& b) {
  return detail::with_integers([](const Integer& x, const Integer& y) { return divide(x, y); }, a, b);
}
template <class A, class B>
requires detail::IntegerOperands<A, B>
[[nodiscard]] Division floor_divide(const A& a, const B& b) {
  return detail::with_integers([](const Integer& x, const Integer& y) { return floor_divide(x, y); }, a, b);
}
template <class A, class B, class C>
requires detail::IntegerOperands<A, B, C>
[[nodiscard]] Integer powmod(const A& base, const B& exponent, const C& modulus) {
  return detail::with_integers([](const Integer& x, const Integer& y, const Integer& z) { return powmod(x, y, z); },
                               base, exponent, modulus);
}

/// These take a negative number as its two's complement with endless leading ones, as Python does.
template <class A, class B>
requires detail::IntegerOperands<A, B> Integer operator&(const A& a, const B& b) {
  return detail::with_integers(detail::bitwise_and, a, b);
}
template <class A, class B>
requires detail::IntegerOperands<A, B> Integer operator|(const A& a, const B& b) {
  return detail::with_integers(detail::bitwise_or, a, b);
}
template <class A, class B>
requires detail::IntegerOperands<A, B> Integer operator^(const A& a, const B& b) {
  return detail::with_integers(detail::bitwise_xor, a, b);
}

/// Writes to_string() or, after std::hex, to_hex(), which std::uppercase makes "0X1F". After std::oct it writes a sign
/// and octal digits, with a leading 0 for std::showbase.
std::ostream& operator<<(std::ostream& stream, const Integer& a);

inline Integer operator-(const Integer& a, const Integer& b) { return a + -b; }
inline Integer operator/(const Integer& a, const Integer& b) { return divide(a, b).quotient; }
inline Integer operator%(const Integer& a, const Integer& b) { return divide(a, b).remainder; }
inline bool operator==(const Integer& a, const Integer& b) { return std::is_eq(a <=> b); }

Integer operator+(const Integer& a, std::integral auto b) { return a + Integer(a.device(), b); }
Integer operator+(std::integral auto a, const Integer& b) { return Integer(b.device(), a) + b; }
Integer operator-(const Integer& a, std::integral auto b) { return a - Integer(a.device(), b); }
Integer operator-(std::integral auto a, const Integer& b) { return Integer(b.device(), a) - b; }
Integer operator*(const Integer& a, std::integral auto b) { return a * Integer(a.device(), b); }
Integer operator*(std::integral auto a, const Integer& b) { return Integer(b.device(), a) * b; }
Integer operator/(const Integer& a, std::integral auto b) { return a / Integer(a.device(), b); }
Integer operator/(std::integral auto a, const Integer& b) { return Integer(b.device(), a) / b; }
Integer operator%(const Integer& a, std::integral auto b) { return a % Integer(a.device(), b); }
Integer operator%(std::integral auto a, const Integer& b) { return Integer(b.device(), a) % b; }
std::strong_ordering operator<=>(const Integer& a, std::integral auto b) { return a <=> Integer(a.device(), b); }
bool operator==(const Integer& a, std::integral auto b) { return std::is_eq(a <=> b); }

inline Integer operator~(const Integer& a) { return -1 - a; }

Integer& operator+=(Integer& a, const auto& b) { return a = a + b; }
Integer& operator-=(Integer& a, const auto& b) { return a = a - b; }
Integer& operator*=(Integer& a, const auto& b) { return a = a * b; }
Integer& operator/=(Integer& a, const auto& b) { return a = a / b; }
Integer& operator%=(Integer& a, const auto& b) { return a = a % b; }
Integer& operator&=(Integer& a, const auto& b) { return a = a & b; }
Integer& operator|=(Integer& a, const auto& b) { return a = a | b; }
Integer& operator^=(Integer& a, const auto& b) { return a = a ^ b; }
inline Integer& operator<<=(Integer& a, std::uint64_t bits) { return a = a << bits; }
inline Integer& operator>>=(Integer& a, std::uint64_t bits) { return a = a >> bits; }

inline Integer& operator++(Integer& a) { return a += 1; }
inline Integer& operator--(Integer& a) { return a -= 1; }
inline Integer operator++(Integer& a, int) { return std::exchange(a, a + 1); }
inline Integer operator--(Integer& a, int) { return std::exchange(a, a - 1); }

}  // namespace portakern
