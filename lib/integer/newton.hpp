#pragma once

// Division and square root by Newton's method. Every estimate errs downwards, so no step has a sign, and none waits.

#include "lib/integer/batch.hpp"

namespace portakern::detail {

struct QuotientEstimate {
  Operand quotient;   ///< Right, or one too low.
  Operand remainder;  ///< What that quotient leaves.
};

/// `b` has no leading zero, and is no longer than `a`.
QuotientEstimate estimate_quotient(const Device& device, const Operand& a, const Operand& b);

/// The square root of `a`, which has `bits` bits and is not zero, rounded down: right, or one too low.
Operand estimate_root(const Device& device, const Operand& a, std::uint64_t bits);

}  // namespace portakern::detail
