#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/integer/modular.cl"
#include "cl/integer/numbers.cl"
#include "cl/integer/product_plan.cl"
}  // namespace portakern::core
