#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <string>
#include <string_view>

#include <portakern/integer.hpp>

#include "lib/integer/batch.hpp"

namespace portakern::detail {

inline constexpr double log2_of_ten = 3.3219280948873626;

/// Writes the first decimals of a binary fraction, by a scaled remainder tree: a node's first half is its own fraction,
/// cut short, and its second half is what a product with a power of ten leaves behind the point.
class DecimalWriter {
 public:
  /// The text starts with `prefix`. Its memory is made ready on another thread, while the caller computes.
  DecimalWriter(const Device& device, std::string_view prefix, std::size_t digits);

  /// The limbs behind the point of the fraction that write() takes: enough for 64 bits beyond its decimals.
  [[nodiscard]] std::size_t fraction_limbs() const;

  /// The decimals are those of a value at most 2^-58 of the last one below the fraction. Call this once.
  /// `on_level` gets the share of the work that is done.
  std::string write(const Operand& fraction, const std::function<void(double)>& on_level = {});

 private:
  Device device_;
  std::size_t prefix_size_;
  std::size_t digits_;
  std::future<std::string> text_;
};

/// `digits` holds nothing else.
Integer parse_decimal(const Device& device, std::string_view digits);

}  // namespace portakern::detail
