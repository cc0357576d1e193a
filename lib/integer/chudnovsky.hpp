#pragma once

#include <cstddef>
#include <functional>

#include <portakern/integer.hpp>

namespace portakern::detail {

struct Fraction {
  Integer numerator;
  Integer denominator;
};

/// The sum of Chudnovsky's series, 426880 sqrt(10005) / pi, to within 2^-bits. `on_step` gets the share that is done.
Fraction sum_chudnovsky_series(const Device& device, std::size_t bits, const std::function<void(double)>& on_step);

}  // namespace portakern::detail
