#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <portakern/limbs.hpp>

#include "host/program.hpp"
#include "lib/integer/core.hpp"

namespace portakern::detail {

using limbs::Operand;
using limbs::Result;

/// Throws LimitExceeded past limbs::max_count.
std::uint32_t count_of(const Operand& number);

/// Numbers in one view, laid out as core::Numbers says.
struct Batch {
  Operand view{};
  std::size_t limbs = 0;
  std::size_t stride = 0;

  /// One number, which stands for each of a batch.
  static Batch single(const Operand& number) { return {number, number.size(), 0}; }

  [[nodiscard]] Batch from(std::size_t item) const {
    return {view.subview(std::min(item * stride, view.size())), limbs, stride};
  }
  /// Items 0, 2, 4 and so on, or 1, 3, 5.
  [[nodiscard]] Batch even() const { return {view, limbs, 2 * stride}; }
  [[nodiscard]] Batch odd() const { return from(1).even(); }
  [[nodiscard]] Operand front() const { return view.first(std::min(limbs, view.size())); }

  [[nodiscard]] core::Numbers numbers() const {
    return {static_cast<std::uint32_t>(limbs), static_cast<std::uint32_t>(stride), count_of(view)};
  }
};

/// Result i, of `limbs` limbs at i * stride in `out`, is the bits of source i from `position` on. A negative position
/// shifts left. For several results, `limbs` is a multiple of four.
void extract_bits(const Device& device, const Batch& sources, std::int64_t position, std::size_t count,
                  std::size_t limbs, std::size_t stride, const Result& out);

/// Where `a` has the bit x and `b` has y, `out` gets bit 2 x + y of `table`.
void combine_bits(const Device& device, const Operand& a, const Operand& b, unsigned table, const Result& out);

/// A sum in the two launches of cl/integer/carry.cl. The first, the caller's own, takes these members.
struct SegmentedSum {
  SegmentedSum(const Device& device, const Result& result);

  [[nodiscard]] Grid grid(double operations_per_limb) const {
    return {summaries.size(), operations_per_limb * segment_limbs};
  }
  /// The second launch. `program` is that of limbs_recipe.
  void apply_carries(const Program& program) const;

  Result sum;
  std::uint32_t count;
  std::uint32_t segment_limbs;
  Buffer<std::uint32_t> summaries;
};

}  // namespace portakern::detail
