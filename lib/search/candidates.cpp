#include "lib/search/candidates.hpp"

#include <algorithm>

#include "host/arithmetic.hpp"
#include "host/runtime.hpp"
#include "kernels/hash.hpp"
#include "kernels/search.hpp"
#include "lib/hash/chain.hpp"
#include "lib/hash/engine.hpp"
#include "lib/recipes.hpp"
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
      const HashPlan& plan = segment.plan;
      segment_.reset();
      HashWords all(segment.entries.begin(), segment.entries.end());
      all.insert(all.end(), plan.words.begin(), plan.words.end());
      all.insert(all.end(), segment.start.words().begin(), segment.start.words().end());
      const auto sent = send_words(device_, plan, all);
      entries_ = sent.first(segment.entries.size()).as<std::uint8_t>();
      words_ = sent.subview(segment.entries.size(), plan.words.size());
      start_ = sent.subview(segment.entries.size() + plan.words.size());
      segment_ = std::move(segment);
    }
    auto part = static_cast<std::uint32_t>(std::min<std::uint64_t>(segment_->last - next, count - done - 1) + 1);
    // Each nonce then keeps a state in memory.
    if (segment_->shape.blocks > pass_blocks()) part = std::min(part, static_cast<std::uint32_t>(width()));
    if (segment_->plan.kind->chain == nullptr) {
      launch(*segment_, next, part, done, found);
    } else {
      part = launch_chain(*segment_, next, part, done, found);
    }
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

std::uint32_t DeviceSearcher::pass_blocks() const {
  return static_cast<std::uint32_t>(
      device_.runtime().traits().steps_per_launch(puzzle_.given().function.plan().block_operations));
}

void DeviceSearcher::launch(const Segment& segment, std::uint64_t from, std::uint32_t count, std::uint32_t before,
                            const View<std::uint32_t>& found) const {
  const HashPlan& plan = segment.plan;
  const std::uint32_t blocks = segment.shape.blocks;
  const Program program = program_ ? *program_ : Program(device_, recipe_for(plan, segment));
  const std::uint32_t step = std::min(segment.shape.radix, 16U);
  const std::size_t most_turns = std::min(count / (width() * groups_per_unit),
                                          device_.runtime().traits().steps_per_launch(plan.operations_for(blocks)));
  const bool has_turns = most_turns >= step && plan.kind->chain == nullptr;
  const std::uint32_t turns = !has_turns ? 1 : most_turns >= step * step ? step * step : step;
  const auto counter = static_cast<std::uint32_t>(from - segment.origin);
  const std::uint32_t skip = counter % turns;
  const std::size_t items = divide_up(std::size_t{skip} + count, turns * program.variant().word_lanes);
  const auto states = blocks > pass_blocks() ? allocate_states(device_, plan, count) : View<std::uint32_t>();
  for (std::uint32_t first = 0; first < blocks; first += pass_blocks()) {
    const std::uint32_t end = std::min(first + pass_blocks(), blocks);
    program.launch(program.grid_for(items, plan.operations_for(end - first) * turns),
                   kernels::search_candidates{.given_parameters = plan.parameters,
                                              .one = 1U,
                                              .given_shape = segment.shape,
                                              .blocks_before = static_cast<std::uint32_t>(segment.start.blocks()),
                                              .first_block = first,
                                              .end_block = end,
                                              .message_bits = segment.message_bits,
                                              .rotation = segment.rotation - 8 * plan.block_bytes() * first,
                                              .base = counter - skip,
                                              .skip = skip,
                                              .count = count,
                                              .before = before,
                                              .turns = turns,
                                              .least = puzzle_.least(),
                                              .limit = puzzle_.limit(),
                                              .capacity = capacity_,
                                              .words = words_,
                                              .start = start_,
                                              .entries = entries_.subview(entries_.size() / blocks * first),
                                              .states = states,
                                              .found = found});
  }
}

std::uint32_t DeviceSearcher::launch_chain(const Segment& segment, std::uint64_t from, std::uint32_t count,
                                           std::uint32_t before, const View<std::uint32_t>& found) const {
  constexpr double operations_per_test = 50;
  const HashPlan& plan = segment.plan;
  if (plan.has_later_stages) build_side_by_side(device_, search_recipes(*plan.kind));
  const auto slots = allocate_slots(device_, count);
  count = static_cast<std::uint32_t>(slots.size() / core::slot_bytes);
  launch(segment, from, count, 0, slots.as<std::uint32_t>());
  if (plan.has_later_stages) plan.kind->chain->on_device(device_, slots);
  const Program program(device_, hash_chain_recipe());
  program.launch(program.grid_for(count, operations_per_test),
                 kernels::chain_candidates{.tests_last_word = segment.shape.tests_last_word,
                                           .count = count,
                                           .before = before,
                                           .least = puzzle_.least(),
                                           .limit = puzzle_.limit(),
                                           .capacity = capacity_,
                                           .slots = slots.as<std::uint32_t>(),
                                           .found = found});
  return count;
}

}  // namespace portakern::detail
