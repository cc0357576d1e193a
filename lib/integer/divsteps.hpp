#pragma once

// The steps of cl/integer/division_steps.cl for numbers of any length. They keep the gcd of an odd f and any g, never
// make the greater of the two grow, and bring g to zero within three steps for each bit.

#include <portakern/integer.hpp>

namespace portakern::detail {

struct Column {
  Integer upper;
  Integer lower;
};

/// What some steps do: they take f and g to (u f + v g) / 2^steps and (q f + r g) / 2^steps.
struct Jump {
  Column left;   ///< u and q.
  Column right;  ///< v and r.
  std::uint64_t steps = 0;
  std::int32_t delta = 0;  ///< After them.

  [[nodiscard]] Column times(const Column& column) const;
  /// For f and g whose low bits are those that the steps were found from.
  [[nodiscard]] Column advance(const Column& f_and_g) const;
};

/// At least `steps` steps, by halves, in the time of a logarithmic count of products.
Jump find_jump(std::uint64_t steps, std::int32_t delta, const Column& f_and_g);

}  // namespace portakern::detail
