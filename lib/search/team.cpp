#include "lib/search/team.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

#include <fmt/format.h>

#include "lib/control.hpp"
#include "lib/search/ledger.hpp"

namespace portakern::detail {
namespace {

constexpr std::chrono::milliseconds piece_time(50);

// Sizes a searcher's pieces: short at first, for an early hit, then by how long the last one took.
class PieceSizer {
 public:
  explicit PieceSizer(const CheckedPuzzle& puzzle)
      : largest_(std::min<double>(most_nonces_per_piece, candidate_capacity / 2.0 * 0x1p32 / (puzzle.limit() + 1.0))) {}

  [[nodiscard]] std::uint64_t size(std::size_t width) const {
    return static_cast<std::uint64_t>(std::min(std::max(size_, static_cast<double>(width)), largest_));
  }
  void took(std::uint32_t count, std::chrono::duration<double> time) {
    size_ = count * std::min(piece_time / time, 8.0);
  }
  void overflowed(std::uint32_t count) { largest_ = count / 2.0; }

 private:
  double largest_;
  double size_ = 1;
};

[[noreturn]] void refuse_false_candidate(const Searcher& searcher) {
  throw DeviceFailed(fmt::format(
      "{} reported a hit that is none, so it may miss others; check its clocks and its driver", searcher.name()));
}

// Nothing, if the piece has to be done again.
std::optional<std::vector<Hit>> search_piece(Searcher& searcher, const CheckedPuzzle& puzzle,
                                             const Ledger::Piece& piece, Wanted wanted, PieceSizer& sizer,
                                             const std::stop_token& stop) {
  const auto count = static_cast<std::uint32_t>(piece.last - piece.first + 1);
  const auto start = std::chrono::steady_clock::now();
  const Searcher::Candidates candidates = searcher.find(piece.first, count);
  if (!candidates) {
    if (count <= candidate_capacity) refuse_false_candidate(searcher);
    sizer.overflowed(count);
    return std::nullopt;
  }
  sizer.took(count, std::chrono::steady_clock::now() - start);
  if (std::ranges::adjacent_find(*candidates, std::greater_equal()) != candidates->end())
    refuse_false_candidate(searcher);

  std::vector<Hit> hits;
  for (const std::uint64_t nonce : *candidates) {
    if (stop.stop_requested()) return std::nullopt;
    auto digest = puzzle.digest_for(nonce);
    if (nonce - piece.first >= count || !puzzle.is_candidate(digest)) refuse_false_candidate(searcher);
    if (!puzzle.passes(digest)) continue;
    hits.push_back({nonce, {}, std::move(digest)});
    if (wanted == Wanted::lowest_hit) break;
  }
  return hits;
}

void take_pieces(Searcher& searcher, std::size_t index, const CheckedPuzzle& puzzle, Wanted wanted, Ledger& ledger,
                 const std::stop_token& stop) {
  PieceSizer sizer(puzzle);
  while (const auto piece = ledger.take(sizer.size(searcher.width()), stop)) {
    try {
      auto hits = search_piece(searcher, puzzle, *piece, wanted, sizer, stop);
      hits ? ledger.complete({*piece, std::move(*hits)}) : ledger.give_back(*piece);
    } catch (...) {
      ledger.give_back(*piece);
      return ledger.fail({index, std::current_exception()});
    }
  }
}

void pass_on(const Team& team, const Ledger::Failure& failure, bool was_last) {
  try {
    std::rethrow_exception(failure.error);
  } catch (const Error& error) {
    if (was_last) throw;
    team[failure.searcher]->on_failure(error);
  }
}

// A double that is no greater, so that a search which goes on from there skips nothing.
double rounded_down(std::uint64_t count) { return static_cast<double>(count >> 53 != 0 ? count >> 11 << 11 : count); }

}  // namespace

void find_hits(const Team& team, const CheckedPuzzle& puzzle, const NonceRange& range, Wanted wanted,
               const std::function<void(const Hit&)>& on_hit, const Control& control) {
  const std::uint64_t last = puzzle.last_nonce_of(range);
  if (team.empty()) throw BadArgument("a search needs at least one device");
  if (range.count == 0U) return;
  const double total = static_cast<double>(last - range.from) + 1;
  report_progress(control, 0, total);

  Ledger ledger({range.from, last}, wanted == Wanted::lowest_hit);
  std::vector<std::jthread> threads;
  // All are told at once, before the first is waited for.
  const auto stop_all = [](std::vector<std::jthread>* all) {
    std::ranges::for_each(*all, &std::jthread::request_stop);
  };
  const std::unique_ptr<std::vector<std::jthread>, decltype(stop_all)> stopper(&threads, stop_all);
  for (std::size_t i = 0; i < team.size(); ++i) {
    try {
      threads.emplace_back(
          [&, i](const std::stop_token& stop) { take_pieces(*team[i], i, puzzle, wanted, ledger, stop); });
    } catch (const std::system_error& error) {
      const OutOfMemory cause(
          fmt::format("no thread can start for the search ({}); raise the process's limits", error.what()));
      ledger.fail({i, std::make_exception_ptr(cause)});
    }
  }

  std::uint64_t done = 0;
  for (std::size_t working = team.size();; report_progress(control, rounded_down(done), total)) {
    Ledger::News news = ledger.wait(piece_time, control.stop);
    if (news.failure) pass_on(team, *news.failure, --working == 0);
    if (!news.result) continue;
    for (Hit& found : news.result->hits) {
      check_stop(control);
      on_hit({found.nonce, puzzle.message_for(found.nonce), std::move(found.digest)});
      if (wanted == Wanted::lowest_hit) return;
    }
    if (news.result->piece.last == last) return report_progress(control, total, total);
    done = news.result->piece.last - range.from + 1;
  }
}

}  // namespace portakern::detail
