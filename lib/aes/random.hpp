#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>

namespace portakern::detail {

/// From the system's generator. No state is kept here, so a fork or a restored snapshot repeats nothing of ours.
inline void draw_random(std::span<std::uint32_t> words) {
  std::random_device system("/dev/urandom");  // With no name, a library may take the processor's instead.
  std::ranges::generate(words, std::ref(system));
}

}  // namespace portakern::detail
