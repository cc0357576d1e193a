#pragma once

#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/portakern/commands.hpp"
#include "tools/portakern/hash/file_hasher.hpp"
#include "tools/portakern/hash/functions.hpp"

namespace portakern::tools {

/// `hash -c` for one list. It tells whether that passed.
bool check_list(LazyDevice& device, HashFunctions& functions, const HashOptions& options, Input& list, Output& output);

}  // namespace portakern::tools
