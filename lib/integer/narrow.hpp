#pragma once

// Integers that are short enough go to the calls of <portakern/modular.hpp>, as a batch of one.

#include <portakern/integer.hpp>
#include <portakern/modular.hpp>

namespace portakern::detail {

inline bool is_narrow(const Integer& a) { return a.limbs().size() <= max_modular_width; }

/// Its magnitude, which is not zero.
inline Numbers numbers_of(const Integer& a) { return {a.limbs(), a.limbs().size()}; }

}  // namespace portakern::detail
