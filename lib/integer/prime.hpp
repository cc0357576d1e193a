#pragma once

// The halves of the Baillie-PSW test, for an odd number of any length that has no small factor.

#include <portakern/integer.hpp>

namespace portakern::detail {

bool is_strong_probable_prime_to_base_2(const Integer& n);
/// With Q = 1, and the least P from 3 on for which P^2 - 4 has the Jacobi symbol -1.
bool is_extra_strong_lucas_probable_prime(const Integer& n);

}  // namespace portakern::detail
