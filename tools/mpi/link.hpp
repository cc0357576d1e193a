#pragma once

// Rank 0 runs the search, and each other rank is one more of its searchers.

#include <functional>
#include <memory>

#include <portakern/search.hpp>

namespace portakern::tools {

class RankSearcher : public Searcher {
 public:
  explicit RankSearcher(int rank) : rank_(rank) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] std::string name() const override;
  void on_failure(const Error& error) override;

 private:
  int rank_;
};

/// Rank 0's end of the link to another rank. What fails there is a DeviceFailed here.
class RemoteSearcher : public RankSearcher {
 public:
  using RankSearcher::RankSearcher;

  [[nodiscard]] std::size_t width() const override { return width_; }
  [[nodiscard]] Candidates find(std::uint64_t from, std::uint32_t count) override;

 private:
  std::size_t width_ = 1;
};

/// The other end. It asks `searcher` for each piece, until rank 0 dismisses it.
void serve_pieces(const std::function<Searcher&()>& searcher);
void dismiss(int rank);

}  // namespace portakern::tools
