#pragma once

#include <memory>

#include "tools/portakern/mine/source.hpp"
#include "tools/portakern/mine/stratum/settings.hpp"

namespace portakern::tools::stratum {

/// A Stratum v1 pool. Throws BadArgument for a login that could never be sent.
std::unique_ptr<Source> source(Settings settings);

}  // namespace portakern::tools::stratum
