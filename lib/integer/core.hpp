#pragma once

#include "cl/prelude/host.hpp"

namespace portakern::core {
#include "cl/integer/numbers.cl"
#include "cl/integer/residues.cl"
// After the residues, which it uses.
#include "cl/integer/product_plan.cl"
}  // namespace portakern::core
