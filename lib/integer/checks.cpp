#include "lib/integer/checks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "host/runtime.hpp"

namespace portakern::detail {

void check_integer_fits(const Device& device, double bits, std::string_view work) {
  const std::uint64_t limit = std::min<std::uint64_t>(Integer::max_bits, device.info().largest_buffer / 4 * 32);
  if (bits > static_cast<double>(limit)) {
    throw LimitExceeded(fmt::format("{} takes a number of {:.0f} bits ({:.3g} bytes); on {} the limit is {} bits", work,
                                    bits, bits / 8, device.info().name, limit));
  }
}

void check_memory_suffices(const Device& device, double bytes, std::string_view work) {
  const auto suffices = [&] { return bytes <= static_cast<double>(device.runtime().memory_available()); };
  if (!suffices()) device.trim();
  if (suffices()) return;
  throw OutOfMemory(
      fmt::format("{} takes {:.0f} bytes of device memory, and {} are free; raise PORTAKERN_MEMORY_LIMIT if it is set, "
                  "or use a larger device",
                  work, bytes, device.runtime().memory_available()));
}

double log2_bound(const Integer& number) {
  const std::size_t lower_limbs = std::max<std::size_t>(number.limbs().size(), 2) - 2;
  auto top = number.device().download(number.limbs().subview(lower_limbs));
  top.resize(2);
  const double leading = top[1] * 0x1p32 + top[0] + (lower_limbs > 0 ? 1 : 0);
  return (std::log2(leading) + 32 * static_cast<double>(lower_limbs)) * (1 + 1e-15);
}

void check_modulus(const Integer& modulus) {
  if (modulus.sign() > 0) return;
  throw BadArgument(fmt::format("the modulus is {}; it must be 1 or more", modulus.sign() < 0 ? "negative" : "zero"));
}

void check_bit_length(const Integer& number, std::uint64_t limit, std::string_view role) {
  if (32 * number.limbs().size() <= limit || number.bit_length() <= limit) return;
  throw LimitExceeded(fmt::format("{} has {} bits; the limit is {}", role, number.bit_length(), limit));
}

const Device& common_device(const Integer& a, const Integer& b) {
  if (a.device() != b.device()) {
    throw BadArgument("two Integers of different Devices were combined; move one with to_limbs and from_limbs");
  }
  return a.device();
}

}  // namespace portakern::detail
