#include "lib/search/candidates.hpp"

#include <algorithm>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/search.hpp"
#include "lib/search/programs.hpp"

namespace portakern::detail {
namespace {

// More turns repay the hoisted rounds better, and leave the device fewer groups to balance.
constexpr std::size_t groups_per_unit = 16;

}  // namespace

std::size_t DeviceSearcher::width() const {
  const Variant& variant = device_.runtime().traits().variant;
  return std::size_t{variant.group_size} * variant.word_lanes * std::max(1U, device_.info().compute_units);
}

Searcher::Candidates DeviceSearcher::find(std::uint64_t from, std::uint32_t count) {
  const auto found = device_.allocate<std::uint32_t>(std::size_t{1} + capacity_);
  device_.zero(found.first(1));
  for (std::uint32_t done = 0; done < count;) {
    const std::uint64_t next = from + done;
    if (!segment_ || next < segment_->first || next > segment_->last) {
      Segment segment(puzzle_, next);
      tail_ = device_.runtime().send<std::uint32_t>(segment.tail);
      segment_ = std::move(segment);
    }
    const auto part = static_cast<std::uint32_t>(std::min<std::uint64_t>(segment_->last - next, count - done - 1) + 1);
    launch(*segment_, next, part, done, found);
    done += part;
  }

  const std::uint32_t found_count = device_.download(found.first(1)).at(0);
  if (found_count > capacity_) return std::nullopt;
  std::vector<std::uint64_t> nonces;
  for (const std::uint32_t distance : device_.download(found.subview(1, found_count)))
    nonces.push_back(from + distance);
  std::sort(nonces.begin(), nonces.end());
  return nonces;
}

void DeviceSearcher::launch(const Segment& segment, std::uint64_t from, std::uint32_t count, std::uint32_t before,
                            const View<std::uint32_t>& found) const {
  const HashFunction& function = puzzle_.given().function;
  const Program program = program_ ? *program_ : Program(device_, recipe_for(function, segment));
  const std::uint32_t step = std::min(segment.shape.radix, 16U);
  const std::size_t most_turns = count / (width() * groups_per_unit);
  const std::uint32_t turns = most_turns >= step * step ? step * step : most_turns >= step ? step : 1;
  const auto counter = static_cast<std::uint32_t>(from - segment.origin);
  const std::uint32_t skip = counter % turns;
  const Grid grid = program.grid_for(divide_up(std::size_t{skip} + count, turns * program.variant().word_lanes),
                                     function.plan().operations_for(segment.shape.blocks) * turns);
  program.launch(grid, kernels::search_candidates{.given_setup = segment.setup,
                                                  .given_shape = segment.shape,
                                                  .rotation = segment.rotation,
                                                  .base = counter - skip,
                                                  .skip = skip,
                                                  .count = count,
                                                  .before = before,
                                                  .turns = turns,
                                                  .limit = puzzle_.limit(),
                                                  .capacity = capacity_,
                                                  .tail = tail_,
                                                  .found = found});
}

}  // namespace portakern::detail
