#pragma once

#include <cstdint>
#include <vector>

#include "lib/search/puzzle.hpp"

namespace portakern::core {
#include "cl/search/shape.cl"
}

namespace portakern::detail {

/// The nonces that have one length and differ only in the kernel's counter, and their message as the kernel takes it.
struct Segment {
  /// The one that holds `nonce`.
  Segment(const CheckedPuzzle& puzzle, std::uint64_t nonce);

  std::uint64_t origin = 0;  ///< The nonce that counter 0 stands for.
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  HashPlan plan;    ///< The puzzle's or, for a tree hash, one that holds the chunks that do not vary.
  HashState start;  ///< After the blocks that do not vary.
  std::uint32_t message_bits = 0;
  core::SearchShape shape{};
  std::uint32_t rotation = 0;
  std::uint64_t turn_words = 0;
  std::vector<std::uint32_t> entries;
};

}  // namespace portakern::detail
