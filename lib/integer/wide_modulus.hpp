#pragma once

#include <portakern/integer.hpp>

#include "lib/integer/batch.hpp"

namespace portakern::detail {

/// Products modulo a number of any length, by Barrett's reduction. Its last correction is left out, so that no product
/// waits for its answer: operands and results are below three times the modulus.
class WideModulus {
 public:
  explicit WideModulus(const Integer& modulus);

  /// Congruent to a b + addend.
  Operand multiply(const Operand& a, const Operand& b, const Operand& addend = {});
  /// The exponent is positive.
  Operand power(const Operand& base, const Integer& exponent);
  /// From 0 to the modulus - 1.
  [[nodiscard]] Integer reduce(const Operand& a) const;

 private:
  Integer modulus_;
  Integer reciprocal_;  // B^(2k + 1) / modulus, for its k limbs and B = 2^32.
  Integer complement_;  // B^(k + 1) - modulus.
  unsigned products_ = 0;
};

}  // namespace portakern::detail
