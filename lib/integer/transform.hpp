#pragma once

#include <array>
#include <cstddef>

#include "lib/integer/batch.hpp"

namespace portakern::detail {

/// A transform's length: width * 2^levels points.
struct TransformShape {
  unsigned width = 0;
  unsigned levels = 0;

  /// The shortest that holds a product of that many columns. At most a fifth of it is padding.
  static TransformShape for_columns(std::size_t columns);
  [[nodiscard]] std::size_t points() const { return std::size_t{width} << levels; }
};

/// The longest transform for which the primes have roots of unity.
inline constexpr std::size_t most_transform_points = std::size_t{TILE_COLUMNS} << MOST_TRANSFORM_LEVELS;

/// For two operands and three primes: in the work buffer, and in all with the twiddles and the pool's rounding.
inline constexpr std::size_t work_bytes_per_point = 24;
inline constexpr std::size_t memory_per_point = 34;

/// The columns of a batch of products, modulo each prime.
struct Residues {
  Buffer<std::uint32_t> work;
  std::uint32_t points = 0;
  std::uint32_t plane = 0;
  std::array<core::Factor, 6> garner{};
};

/// Multiplies `count` pairs by transform. One pass over memory does at most `pass_levels` levels, 1 to 8.
Residues convolve(const Device& device, const Batch& a, const Batch& b, std::size_t count, const TransformShape& shape,
                  unsigned pass_levels);

}  // namespace portakern::detail
