#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/aes/ghash_field.cl"
#include "cl/aes/layout.cl"
#include "cl/aes/serial.cl"
}  // namespace portakern::core
