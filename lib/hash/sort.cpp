#include "lib/hash/sort.hpp"

#include "host/arithmetic.hpp"
#include "kernels/hash.hpp"
#include "lib/hash/batch.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern::detail {
namespace {

constexpr std::uint32_t group_messages = 2048;
constexpr double operations_per_message = 100;

SortedJobs sort_with(const Program& program, const HashPlan& plan, const Messages::Parts& messages,
                     const core::HashLayout& layout, const Verdict& verdict) {
  const Device& device = program.device();
  const auto tallies = device.allocate<std::uint32_t>(2 * core::length_buckets + 1);
  device.zero(tallies);
  SortedJobs sorted{device.allocate<std::uint64_t>(words_per_job * layout.count),
                    tallies.first(core::length_buckets + 1)};
  const Grid grid{divide_up(layout.count, group_messages), operations_per_message * group_messages};
  const auto longest_short = static_cast<std::uint32_t>(longest_short_message(device, plan));
  program.launch(grid, kernels::hash_count_lengths{.layout = layout,
                                                   .group_messages = group_messages,
                                                   .longest_short = longest_short,
                                                   .overhead = overhead_of(plan),
                                                   .block_bytes = plan.block_bytes(),
                                                   .offsets = messages.offsets,
                                                   .bit_lengths = messages.bit_lengths,
                                                   .counts = sorted.counts,
                                                   .verdict = verdict.word()});
  program.launch(grid, kernels::hash_sort_jobs{.layout = layout,
                                               .group_messages = group_messages,
                                               .longest_short = longest_short,
                                               .overhead = overhead_of(plan),
                                               .block_bytes = plan.block_bytes(),
                                               .offsets = messages.offsets,
                                               .bit_lengths = messages.bit_lengths,
                                               .counts = sorted.counts,
                                               .filled = tallies.subview(core::length_buckets + 1),
                                               .jobs = sorted.jobs});
  return sorted;
}

bool gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const Messages::Parts messages{{}, device.upload(std::array<std::uint32_t, 4>{1, 4, 300, 400}), {3, 400, 0, 4}};
  const Verdict verdict(device, {});
  const SortedJobs sorted =
      sort_with(program, HashFunction::sha256().plan(), messages, layout_of(messages.shape, 400, false), verdict);
  return device.download(sorted.jobs) == std::vector<std::uint64_t>{4, 8 * 296, 1, 300, 8 * 100, 2, 1, 8 * 3, 0};
}

}  // namespace

Recipe hash_sort_recipe() { return {"hash-sort", source_of("cl/hash/sort.cl"), gives_known_answer}; }

SortedJobs sort_jobs(const Device& device, const HashPlan& plan, const Messages::Parts& messages,
                     const core::HashLayout& layout, const Verdict& verdict) {
  return sort_with(Program(device, hash_sort_recipe()), plan, messages, layout, verdict);
}

}  // namespace portakern::detail
