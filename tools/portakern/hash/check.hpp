#pragma once

#include "tools/common/input.hpp"
#include "tools/common/output.hpp"
#include "tools/portakern/commands.hpp"
#include "tools/portakern/hash/file_hasher.hpp"

namespace portakern::tools {

/// `hash -c` for one list. It tells whether that passed.
bool check_list(const Device& device, const HashFunction& function, const HashOptions& options, Input& list,
                Output& output);

}  // namespace portakern::tools
