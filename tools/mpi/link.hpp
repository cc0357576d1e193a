#pragma once

// Rank 0 runs the search, and each other rank is one more of its searchers.

#include <functional>
#include <memory>

#include "lib/search/candidates.hpp"

namespace portakern::tools {

/// Rank 0's end of the link to another rank. What fails there is a DeviceFailed here.
class RemoteSearcher : public detail::Searcher {
 public:
  explicit RemoteSearcher(int rank) : rank_(rank) {}

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::size_t width() const override { return width_; }
  [[nodiscard]] Candidates find(std::uint64_t from, std::uint32_t count) override;

 private:
  int rank_;
  std::size_t width_ = 1;
};

/// The other end. It asks `searcher` for each piece, until rank 0 dismisses it.
void serve_pieces(const std::function<detail::Searcher&()>& searcher);
void dismiss(int rank);

}  // namespace portakern::tools
