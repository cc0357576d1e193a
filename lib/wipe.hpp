#pragma once

#include <cstddef>
#include <span>

namespace portakern::detail {

/// Through volatile, since a compiler drops plain stores to an object that is about to die.
inline void wipe(std::span<std::byte> bytes) noexcept {
  for (volatile std::byte& byte : bytes) byte = std::byte{0};
}

}  // namespace portakern::detail
