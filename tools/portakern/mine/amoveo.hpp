#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tools/portakern/mine/source.hpp"

namespace portakern::tools {

/// An Amoveo pool or, without an address, a node. Throws BadArgument for an address that a pool would not pay.
std::unique_ptr<Source> amoveo_source(const std::string& url, const std::optional<std::string>& address);

}  // namespace portakern::tools
