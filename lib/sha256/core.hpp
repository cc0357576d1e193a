#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/sha256/core.cl"
// After the hash that it uses.
#include "cl/merkle/nodes.cl"
}  // namespace portakern::core
