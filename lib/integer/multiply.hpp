#pragma once

#include <cstddef>

#include "lib/integer/batch.hpp"
#include "lib/integer/transform.hpp"

namespace portakern::detail {

/// Result i is a_i * b_i + addend_i * 2^(32 addend_skip), at limb i * stride of `out`, which overlaps no input.
/// A single result is cut to `out`. Of several, each must fit its stride, a multiple of four.
struct Products {
  Batch a;
  Batch b;
  Result out;
  std::size_t stride = 0;
  Batch addend{};
  std::size_t addend_skip = 0;
};

/// Where multiplication changes its method. Tests lower these, to reach every path with small numbers.
struct Thresholds {
  std::size_t schoolbook_limbs = 96;                     ///< Of the shorter operand.
  std::size_t fewest_chunk_points = 4096;                ///< Of the transforms into which a far longer operand is cut.
  std::size_t most_points = most_transform_points;       ///< Of one transform. Free memory may lower it.
  std::size_t most_batch_points = std::size_t{1} << 26;  ///< Of the transforms that are done at once.
  unsigned pass_levels = TILE_LEVELS;
};

void multiply(const Device& device, const Products& products, const Thresholds& thresholds = {});

/// The low `limbs` limbs of a * b + addend * 2^(32 addend_skip), in new memory.
Result product(const Device& device, const Operand& a, const Operand& b, std::size_t limbs, const Operand& addend = {},
               std::size_t addend_skip = 0);

/// `count` results of up to `limbs` limbs each, in new memory.
Batch products(const Device& device, const Batch& a, const Batch& b, std::size_t count, std::size_t limbs,
               const Batch& addend = {}, std::size_t addend_skip = 0);

}  // namespace portakern::detail
