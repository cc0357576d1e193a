#pragma once

#include <cstddef>

#include <portakern/integer.hpp>

namespace portakern::detail {

/// Throws LimitExceeded if a number of `bits` bits passes the library's limit or the device's largest buffer.
void check_integer_fits(const Device& device, double bits, std::string_view work = "this result");

/// Throws OutOfMemory unless `bytes` are free for `work`, so that long work fails at its start.
void check_memory_suffices(const Device& device, double bytes, std::string_view work);

/// A close upper bound on the base-2 logarithm of a magnitude that is not zero.
double log2_bound(const Integer& number);

/// Limbs that hold any number up to 2^log2.
inline std::size_t limbs_for(double log2) { return static_cast<std::size_t>(log2 * (1 + 1e-13) / 32) + 1; }

/// Throws BadArgument for one below 1.
void check_modulus(const Integer& modulus);

/// Throws LimitExceeded if `number`, which is `role` to the caller, has more than `limit` bits.
void check_bit_length(const Integer& number, std::uint64_t limit, std::string_view role);

/// Throws BadArgument if they have different ones.
const Device& common_device(const Integer& a, const Integer& b);

}  // namespace portakern::detail
