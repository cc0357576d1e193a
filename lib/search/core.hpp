#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/sha256/core.cl"
}
