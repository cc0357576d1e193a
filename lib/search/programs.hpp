#pragma once

#include "host/program.hpp"
#include "lib/search/segment.hpp"

namespace portakern::detail {

/// A fast build if there is one for this function and layout, or else the hash's general one.
Recipe recipe_for(const HashPlan& plan, const Segment& segment);

}  // namespace portakern::detail
