#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <portakern/search.hpp>

#include "host/program.hpp"

namespace portakern::detail {

inline constexpr std::uint32_t most_nonces_per_piece = std::uint32_t{1} << 31;

/// The device's half of a search: it finds the nonces whose digest starts with a word of at most first_word_limit.
class CandidateFinder {
 public:
  CandidateFinder(const Program& program, const Puzzle& puzzle, std::uint32_t capacity);

  /// The candidates among `count` nonces, in ascending order; or nothing, if they are more than the capacity.
  [[nodiscard]] std::optional<std::vector<std::uint64_t>> find(std::uint64_t from, std::uint32_t count) const;

 private:
  Program program_;
  const Puzzle& puzzle_;
  Buffer<std::uint32_t> found_;
};

}  // namespace portakern::detail
