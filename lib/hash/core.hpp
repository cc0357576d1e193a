#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/hash/setup.cl"
// After the types that it uses.
#include "cl/hash/locate.cl"
}  // namespace portakern::core
