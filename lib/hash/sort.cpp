#include "lib/hash/sort.hpp"

#include "host/arithmetic.hpp"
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
  const auto launch = [&](std::string_view kernel, const auto&... rest) {
    program.launch(kernel, {divide_up(layout.count, group_messages), operations_per_message * group_messages}, layout,
                   group_messages, static_cast<std::uint32_t>(longest_short_message(device, plan)), plan.overhead(),
                   plan.setup.block_bytes, messages.offsets, messages.bit_lengths, sorted.counts, rest...);
  };
  launch("hash_count_lengths", verdict.word());
  launch("hash_sort_jobs", tallies.subview(core::length_buckets + 1), sorted.jobs);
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

std::string source(Language language, const Variant& variant) {
  return compose_source(language, variant, Words::scalar, {"hash/setup.cl", "hash/locate.cl", "hash/sort.cl"});
}

}  // namespace

const Recipe hash_sort_recipe{"hash-sort", source, gives_known_answer};

SortedJobs sort_jobs(const Device& device, const HashPlan& plan, const Messages::Parts& messages,
                     const core::HashLayout& layout, const Verdict& verdict) {
  return sort_with(Program(device, hash_sort_recipe), plan, messages, layout, verdict);
}

}  // namespace portakern::detail
