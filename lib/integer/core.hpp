#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/integer/divstep_digits.cl"
#include "cl/integer/product_plan.cl"
#include "cl/integer/short.cl"
}  // namespace portakern::core
