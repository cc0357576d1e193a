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

Grid grid_for(std::size_t messages) {
  return {divide_up(messages, group_messages), operations_per_message * group_messages};
}

bool sort_gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const HashFunction function = HashFunction::sha256();
  const Messages messages =
      Messages::column(device.upload(counting_bytes(400)), device.upload(std::array{1, 4, 300, 400}));
  const Verdict verdict(device, {});
  const auto jobs = Sorter(program, function.plan(), messages.parts(), verdict).sorted_jobs();

  auto expected = counting_bytes(96);
  const auto digests = device.upload(expected);
  clear_nulls(program, function.plan(), messages.with_validity(device.upload(counting_bytes(1, 0b1010)), 1).parts(),
              digests);
  std::fill_n(&expected[32], 32, 0);
  return device.download(jobs) == std::vector<std::uint64_t>{4, 8 * 296, 1, 300, 8 * 100, 2, 1, 8 * 3, 0} &&
         device.download(digests) == expected;
}

}  // namespace

Recipe hash_sort_recipe() { return {"hash-sort", source_of("cl/hash/sort.cl"), sort_gives_known_answer}; }

Sorter::Sorter(Program program, const HashPlan& plan, const Messages::Parts& messages, const Verdict& verdict)
    : program_(std::move(program)),
      plan_(plan),
      messages_(messages),
      layout_(layout_of(plan, messages)),
      longest_short_(static_cast<std::uint32_t>(longest_short_message(program_.device(), plan))),
      tallies_(program_.device().allocate<std::uint32_t>(2 * core::length_buckets + 1)) {
  program_.device().zero(tallies_);
  program_.launch(grid_for(layout_.count), kernels::hash_count_lengths{.layout = layout_,
                                                                       .group_messages = group_messages,
                                                                       .longest_short = longest_short_,
                                                                       .overhead = overhead_of(plan),
                                                                       .block_bytes = plan.block_bytes(),
                                                                       .offsets = messages.offsets,
                                                                       .bit_lengths = messages.bit_lengths,
                                                                       .validity = messages.validity,
                                                                       .counts = counts(),
                                                                       .verdict = verdict.word()});
}

View<std::uint64_t> Sorter::sorted_jobs() const {
  View<std::uint64_t> jobs = program_.device().allocate<std::uint64_t>(words_per_job * layout_.count);
  program_.launch(grid_for(layout_.count), kernels::hash_sort_jobs{.layout = layout_,
                                                                   .group_messages = group_messages,
                                                                   .longest_short = longest_short_,
                                                                   .overhead = overhead_of(plan_),
                                                                   .block_bytes = plan_.block_bytes(),
                                                                   .offsets = messages_.offsets,
                                                                   .bit_lengths = messages_.bit_lengths,
                                                                   .validity = messages_.validity,
                                                                   .counts = counts(),
                                                                   .filled = tallies_.subview(core::length_buckets + 1),
                                                                   .jobs = jobs});
  return jobs;
}

void clear_nulls(const Program& program, const HashPlan& plan, const Messages::Parts& messages,
                 const View<std::uint8_t>& digests) {
  const std::size_t quads = divide_up(plan.digest_bytes, 16);
  program.launch(program.grid_for(messages.shape.count * quads, operations_per_message),
                 kernels::hash_clear_nulls{.layout = layout_of(plan, messages),
                                           .digest_bytes = plan.digest_bytes,
                                           .quads = quads,
                                           .validity = messages.validity,
                                           .digests = digests});
}

}  // namespace portakern::detail
