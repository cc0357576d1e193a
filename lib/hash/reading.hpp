#pragma once

#include "lib/hash/state.hpp"

namespace portakern::detail {

/// Takes `size` bytes into a state, as `read` gives them: in order, or for a tree hash on all the host's cores.
void update_by_reading(HashState& state, std::uint64_t size, const Hasher::Reader& read);

}  // namespace portakern::detail
