#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/merkle/nodes.cl"
}  // namespace portakern::core
