#pragma once

// Modular arithmetic on batches of unsigned numbers of up to 8192 bits.
//
// A result has the width of the moduli, and the results' size sets the count of items, which is below 2^32. An operand
// has a number for each item, or one that they all share, and need not be below the modulus. A modulus of zero is a bad
// item; any other will do. On host spans, a bad item is a BadArgument, before anything is written.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <portakern/timing.hpp>
#include <portakern/verdict.hpp>

namespace portakern {

namespace detail {
struct ModulusLimbs;
}

inline constexpr std::size_t max_modular_width = 256;

/// Numbers side by side, of `width` 32-bit limbs each, the lowest first. That is 1 to max_modular_width.
struct Numbers {
  View<const std::uint32_t> limbs{};
  std::size_t width = 0;
};

struct HostNumbers {
  std::span<const std::uint32_t> limbs{};
  std::size_t width = 0;
};

/// 0^0 is 1. The time grows with the longest exponent's bits, and not with its width.
Verdict powmod(const Device& device, const Numbers& bases, const Numbers& exponents, const Numbers& moduli,
               const View<std::uint32_t>& results);
void powmod(const Device& device, const HostNumbers& bases, const HostNumbers& exponents, const HostNumbers& moduli,
            std::span<std::uint32_t> results);
/// With Timing::constant, for private keys, only the widths and the moduli's lengths in bits decide the branches and
/// the addresses. Nothing else in this header takes constant time.
Verdict powmod(const Device& device, const Numbers& bases, const Numbers& exponents, const Numbers& moduli,
               const View<std::uint32_t>& results, Timing timing);
void powmod(const Device& device, const HostNumbers& bases, const HostNumbers& exponents, const HostNumbers& moduli,
            std::span<std::uint32_t> results, Timing timing);

Verdict mulmod(const Device& device, const Numbers& a, const Numbers& b, const Numbers& moduli,
               const View<std::uint32_t>& results);
void mulmod(const Device& device, const HostNumbers& a, const HostNumbers& b, const HostNumbers& moduli,
            std::span<std::uint32_t> results);

/// An item with no inverse is no bad one: its result is zero. `found` is empty, or gets 1 or 0 for each item. Modulo 1,
/// the inverse is 0.
Verdict invert(const Device& device, const Numbers& numbers, const Numbers& moduli, const View<std::uint32_t>& results,
               const View<std::uint8_t>& found = {});
void invert(const Device& device, const HostNumbers& numbers, const HostNumbers& moduli,
            std::span<std::uint32_t> results, std::span<std::uint8_t> found = {});

/// A result has the width of the wider operand. That of two zeros is zero.
void gcd(const Device& device, const Numbers& a, const Numbers& b, const View<std::uint32_t>& results);
void gcd(const Device& device, const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results);

/// Gives 1 or 0 for each number, by the Baillie-PSW test. Every prime passes. No composite is known to, and none below
/// 2^64 does.
void is_probable_prime(const Device& device, const Numbers& numbers, const View<std::uint8_t>& results);
void is_probable_prime(const Device& device, const HostNumbers& numbers, std::span<std::uint8_t> results);

/// One modulus that has been checked and put on a device, for many calls. These have no bad items, so a chain of them
/// on views never waits. Results are plain numbers below the modulus, of its width.
///
/// Copies share the limbs, which are wiped on the host and the device when the last one dies.
class Modulus {
 public:
  /// The count of limbs is the width. Zero is a BadArgument. The second form waits for the device.
  Modulus(const Device& device, std::span<const std::uint32_t> limbs);
  Modulus(const Device& device, const View<const std::uint32_t>& limbs);
  Modulus(const Modulus&) = default;
  Modulus& operator=(const Modulus&) = default;

  /// The same modulus, whose calls go on another queue of its context: see Device::new_queue. Nothing is copied.
  [[nodiscard]] Modulus on(const Device& device) const;

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] std::size_t width() const;

  void add(const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) const;
  void subtract(const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) const;
  void multiply(const Numbers& a, const Numbers& b, const View<std::uint32_t>& results) const;
  void power(const Numbers& bases, const Numbers& exponents, const View<std::uint32_t>& results,
             Timing timing = Timing::fastest) const;
  void invert(const Numbers& numbers, const View<std::uint32_t>& results, const View<std::uint8_t>& found = {}) const;

  void add(const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) const;
  void subtract(const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) const;
  void multiply(const HostNumbers& a, const HostNumbers& b, std::span<std::uint32_t> results) const;
  void power(const HostNumbers& bases, const HostNumbers& exponents, std::span<std::uint32_t> results,
             Timing timing = Timing::fastest) const;
  void invert(const HostNumbers& numbers, std::span<std::uint32_t> results, std::span<std::uint8_t> found = {}) const;

 private:
  Device device_;
  std::shared_ptr<const detail::ModulusLimbs> limbs_;
};

}  // namespace portakern
