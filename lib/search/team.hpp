#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "lib/search/candidates.hpp"

namespace portakern::detail {

/// Searchers that share a range, each from a thread of its own.
struct Team {
  std::vector<std::unique_ptr<Searcher>> searchers{};
  /// Told of one that has failed while others go on.
  std::function<void(std::size_t searcher, const Error& error)> on_failure{};
};

enum class Wanted { lowest_hit, all_hits };

/// What search() and search_all() promise, for any searchers.
void find_hits(const Team& team, const CheckedPuzzle& puzzle, const NonceRange& range, Wanted wanted,
               const std::function<void(const Hit&)>& on_hit, const Control& control);

}  // namespace portakern::detail
