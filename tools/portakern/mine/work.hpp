#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <stop_token>
#include <string>
#include <vector>

#include <portakern/search.hpp>

namespace portakern::tools {

/// A part of some work, all of whose nonces one device searches.
struct Round {
  Puzzle puzzle;
  std::vector<std::string> labels{};  ///< What the server must be told with a hit.
};

struct Work {
  /// Any `rounds` numbers in a row give puzzles that have no message in common. Any thread may call.
  std::function<Round(std::uint64_t number)> round;
  std::uint64_t rounds = std::numeric_limits<std::uint64_t>::max();
};

struct Share {
  Hit hit;
  std::vector<std::string> labels;
  std::stop_token stale;  ///< Stopped once the server would no longer take it.
};

}  // namespace portakern::tools
