#include "lib/integer/size_limit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <portakern/integer.hpp>

namespace portakern::detail {

void check_integer_fits(const Device& device, double bits) {
  const std::uint64_t limit = std::min<std::uint64_t>(Integer::max_bits, device.info().largest_buffer / 4 * 32);
  if (bits > static_cast<double>(limit)) {
    throw LimitExceeded(fmt::format("a number of {:.0f} bits ({:.3g} bytes) was asked for; on {} the limit is {} bits",
                                    bits, bits / 8, device.info().name, limit));
  }
}

}  // namespace portakern::detail
