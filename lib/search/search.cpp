#include <portakern/search.hpp>

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "host/runtime.hpp"
#include "lib/control.hpp"
#include "lib/recipes.hpp"
#include "lib/search/candidates.hpp"
#include "lib/search/puzzle.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr std::uint32_t candidate_capacity = 1 << 15;
constexpr double piece_seconds = 0.05;

// Sizes the pieces of a range: short at first, for an early hit, then by how long the last one took.
class PieceSizer {
 public:
  PieceSizer(const Device& device, const Puzzle& puzzle) {
    const double candidate_share = (first_word_limit(puzzle.test) + 1.0) / 0x1p32;
    largest_ = std::min<double>(most_nonces_per_piece, candidate_capacity / 2.0 / candidate_share);
    size_ = std::clamp(device.runtime().traits().operations_per_second / 1e6, 1.0, largest_);
  }

  [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(size_); }
  void took(std::chrono::duration<double> time) {
    size_ = std::clamp(size_ * std::min(piece_seconds / time.count(), 8.0), 1.0, largest_);
  }
  void overflowed() { size_ = largest_ = std::max(size_ / 2, 1.0); }

 private:
  double largest_;
  double size_;
};

[[noreturn]] void refuse_false_candidate(const Device& device) {
  throw DeviceFailed(fmt::format(
      "{} reported a hit that is none, so it may miss others; check its clocks and its driver", device.info().name));
}

// Passes hits to `wants_more` until that returns false.
void find_hits(const Device& device, const Puzzle& puzzle, const NonceRange& range, const Control& control,
               const std::function<bool(Hit&)>& wants_more) {
  check_puzzle(puzzle);
  const std::uint64_t last = check_range(puzzle, range);
  if (range.count == 0U) return;
  const double total = static_cast<double>(last - range.from) + 1;
  const CandidateFinder finder(Program(device, amoveo_recipe), puzzle, candidate_capacity);
  PieceSizer sizer(device, puzzle);

  for (std::uint64_t from = range.from;;) {
    report_progress(control, static_cast<double>(from - range.from), total);
    const std::uint64_t piece_last = from + std::min(sizer.size() - 1, last - from);
    const auto count = static_cast<std::uint32_t>(piece_last - from + 1);
    const auto start = std::chrono::steady_clock::now();
    const auto candidates = finder.find(from, count);
    if (!candidates) {
      if (count <= candidate_capacity) refuse_false_candidate(device);
      sizer.overflowed();
      continue;
    }
    sizer.took(std::chrono::steady_clock::now() - start);

    for (const std::uint64_t nonce : *candidates) {
      Hit hit = try_nonce(puzzle, nonce);
      if (nonce - from >= count || first_word(hit.digest) > first_word_limit(puzzle.test))
        refuse_false_candidate(device);
      if (passes(puzzle.test, hit.digest) && !wants_more(hit)) return;
    }
    if (piece_last == last) return report_progress(control, total, total);
    from = piece_last + 1;
  }
}

}  // namespace

std::optional<Hit> search(const Device& device, const Puzzle& puzzle, const NonceRange& range, const Control& control) {
  std::optional<Hit> lowest;
  find_hits(device, puzzle, range, control, [&](Hit& hit) {
    lowest = std::move(hit);
    return false;
  });
  return lowest;
}

void search_all(const Device& device, const Puzzle& puzzle, const NonceRange& range,
                const std::function<void(const Hit&)>& on_hit, const Control& control) {
  find_hits(device, puzzle, range, control, [&](const Hit& hit) {
    on_hit(hit);
    return true;
  });
}

}  // namespace portakern
