#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {

#include "cl/cubehash/core.cl"

inline const CubeHashState& x11_initial_state() {
  static const CubeHashState state = [] {
    CubeHashState derived{};
    cubehash_start(derived.word, 160, 16, 32, 64);
    return derived;
  }();
  return state;
}

}  // namespace portakern::core
