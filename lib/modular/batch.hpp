#pragma once

#include <cstddef>
#include <cstdint>

#include <portakern/modular.hpp>

namespace portakern::detail {

/// A batch on the device that has been checked. An operand that its call does not take has a width of 0. No output
/// overlaps an operand, except that a result may replace its own item's number.
struct ModularBatch {
  Device device;
  Numbers a{};
  Numbers b{};
  Numbers moduli{};
  std::size_t count = 0;
  View<std::uint32_t> results{};
  View<std::uint8_t> flags{};  ///< One for each item, or none.
  View<std::uint32_t> verdict{};
  std::size_t first_item = 0;  ///< Those before it, in the batch that it is a part of.

  /// The bits of its widest operand. Exponents do not count.
  [[nodiscard]] std::size_t bits(bool has_exponents = false) const;
  [[nodiscard]] ModularBatch part(std::size_t first, std::size_t part_count) const;
};

void queue_sums(const ModularBatch& batch);
void queue_differences(const ModularBatch& batch);
void queue_products(const ModularBatch& batch);
void queue_powers(const ModularBatch& batch);
void queue_secret_powers(const ModularBatch& batch);
void queue_gcds(const ModularBatch& batch);
void queue_inverses(const ModularBatch& batch);
/// Of the moduli.
void queue_prime_tests(const ModularBatch& batch);

}  // namespace portakern::detail
