#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "lib/search/candidates.hpp"

namespace portakern::detail {

/// Searchers that share a range, each from a thread of its own.
using Team = std::vector<std::shared_ptr<Searcher>>;

enum class Wanted { lowest_hit, all_hits };

/// What search() and search_all() promise, for any searchers.
void find_hits(const Team& team, const CheckedPuzzle& puzzle, const NonceRange& range, Wanted wanted,
               const std::function<void(const Hit&)>& on_hit, const Control& control);

}  // namespace portakern::detail
