#pragma once

// What every call of <portakern/modular.hpp> does before its kernels: the checks, and the streaming of host spans.

#include <array>
#include <string_view>

#include "lib/modular/batch.hpp"

namespace portakern::detail {

struct ModularOperation {
  /// Of the first operand, the second and the moduli, for messages. An operand that it does not take has none.
  std::array<std::string_view, 3> names;
  void (*queue)(const ModularBatch&);
  bool has_exponents = false;
  /// It gives flags and no numbers, and its third operand may be zero.
  bool is_test = false;
  bool is_secret = false;
};

namespace modular {
inline constexpr ModularOperation sum{{"first terms", "second terms", "moduli"}, queue_sums};
inline constexpr ModularOperation difference{sum.names, queue_differences};
inline constexpr ModularOperation product{{"first factors", "second factors", "moduli"}, queue_products};
inline constexpr ModularOperation plain_power{{"bases", "exponents", "moduli"}, queue_powers, true};
inline constexpr ModularOperation secret_power{plain_power.names, queue_secret_powers, true, false, true};
inline constexpr ModularOperation inverse{{"numbers", "", "moduli"}, queue_inverses};
inline constexpr ModularOperation gcd{{"first numbers", "second numbers", ""}, queue_gcds};
inline constexpr ModularOperation prime_test{{"", "", "numbers"}, queue_prime_tests, false, true};

inline const ModularOperation& power(Timing timing) { return timing == Timing::constant ? secret_power : plain_power; }
}  // namespace modular

[[noreturn]] void refuse_zero_modulus(std::size_t item);
/// `name` is that of several such numbers.
void check_modular_width(std::string_view name, std::size_t width);

/// `verdict` is the word of one, and may be empty if no modulus can be zero.
void run_modular(const Device& device, const ModularOperation& operation, std::array<Numbers, 3> operands,
                 const View<std::uint32_t>& results, const View<std::uint8_t>& flags = {},
                 const View<std::uint32_t>& verdict = {});
void run_modular(const Device& device, const ModularOperation& operation, std::array<HostNumbers, 3> operands,
                 std::span<std::uint32_t> results, std::span<std::uint8_t> flags = {});

}  // namespace portakern::detail
