#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/aes/field.cl"
#include "cl/aes/schedule.cl"
}  // namespace portakern::core
