#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
// Each uses those before it.
#include "cl/aes/layout.cl"
#include "cl/aes/sbox.cl"
#include "cl/aes/serial.cl"
}  // namespace portakern::core
