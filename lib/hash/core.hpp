#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/hash/contract.cl"
#include "cl/hash/locate.cl"
}  // namespace portakern::core
