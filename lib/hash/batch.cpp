#include "lib/hash/batch.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/parallel.hpp"
#include "host/region.hpp"
#include "kernels/hash.hpp"
#include "lib/hash/engine.hpp"
#include "lib/hash/sort.hpp"
#include "lib/hash/speeds.hpp"
#include "lib/recipes.hpp"

namespace portakern {

using namespace detail;
using core::HashJob;

namespace {

// Two at least, so that an empty message is short.
std::uint64_t blocks_per_pass(const Device& device, const HashPlan& plan) {
  return std::clamp<std::uint64_t>(device.runtime().traits().steps_per_launch(plan.block_operations), 2,
                                   core::most_short_blocks);
}

// One batch's launches.
class Run {
 public:
  Run(Program program, const HashFunction& function, const View<const std::uint32_t>& words,
      const View<const std::uint8_t>& bytes, const View<std::uint8_t>& digests)
      : program_(std::move(program)), function_(function), words_(words), bytes_(bytes), digests_(digests) {}

  void short_records(const core::HashLayout& layout) const {
    launch(layout.count, {}, layout, 0, plan().blocks_for(8 * layout.longest), {});
  }

  void short_jobs(const View<const std::uint64_t>& jobs, std::size_t longest) const {
    launch(jobs.size() / words_per_job, jobs, {}, 0, plan().blocks_for(8 * longest + 7), {});
  }

  // Gives the host as many of the longest as makes the whole take least time.
  void long_jobs(std::vector<HashJob> jobs) const {
    if (jobs.empty()) return;
    std::sort(jobs.begin(), jobs.end(), [](const HashJob& a, const HashJob& b) { return a.bits > b.bits; });
    const std::size_t for_host = HashSpeeds::of(program_.device(), function_).count_for_host(jobs);
    run_in_parallel(for_host, [&](std::size_t i) { on_host(jobs[i]); });
    in_passes(std::span(jobs).subspan(for_host), blocks_per_pass(program_.device(), plan()));
  }

  // The jobs are sorted, the longest first.
  void in_passes(std::span<const HashJob> jobs, std::uint64_t pass_blocks) const {
    if (jobs.empty()) return;
    const Device& device = program_.device();
    const auto on_device = device.runtime().send(jobs).as<std::uint64_t>();
    const auto states = allocate_states(device, plan(), jobs.size());
    for (std::uint64_t block = 0; !jobs.empty();) {
      launch(jobs.size(), on_device, {}, block, block + pass_blocks, states);
      block += pass_blocks;
      while (!jobs.empty() && plan().blocks_for(jobs.back().bits) <= block) jobs = jobs.first(jobs.size() - 1);
    }
  }

 private:
  [[nodiscard]] const HashPlan& plan() const { return function_.plan(); }

  void on_host(const HashJob& job) const {
    const Device& device = program_.device();
    const auto last = device.download(bytes_.subview(job.start + job.bits / 8, job.bits % 8 != 0 ? 1 : 0));
    const auto digest = Hasher(function_)
                            .update(device, bytes_.subview(job.start, job.bits / 8))
                            .finish(last.empty() ? 0 : last[0], job.bits % 8);
    device.copy(digest, digests_.subview(job.index * digest.size(), digest.size()));
  }

  void launch(std::uint64_t count, const View<const std::uint64_t>& jobs, const core::HashLayout& records,
              std::uint64_t first_block, std::uint64_t end_block, const View<std::uint32_t>& states) const {
    const Grid grid = program_.grid_for(divide_up(count, program_.variant().word_lanes),
                                        plan().operations_for(end_block - first_block));
    program_.launch(grid, kernels::hash_messages{.parameters = plan().parameters,
                                                 .one = 1U,
                                                 .lead_bytes = plan().lead_bytes,
                                                 .digest_bytes = static_cast<std::uint32_t>(plan().digest_bytes),
                                                 .count = count,
                                                 .listed = !jobs.empty(),
                                                 .stride = records.stride,
                                                 .record_size = records.longest,
                                                 .first_block = first_block,
                                                 .end_block = end_block,
                                                 .size = bytes_.size(),
                                                 .words = words_,
                                                 .bytes = bytes_,
                                                 .jobs = jobs,
                                                 .states = states,
                                                 .digests = digests_});
  }

  Program program_;
  const HashFunction& function_;
  View<const std::uint32_t> words_;
  const View<const std::uint8_t>& bytes_;
  const View<std::uint8_t>& digests_;
};

bool hashes_known_batch(const Program& program, const HashFunction& function) {
  const Device& device = program.device();
  const auto bytes = counting_bytes(170, 1);
  const View<const std::uint8_t> on_device = device.upload(bytes);
  const auto digests = device.allocate<std::uint8_t>(2 * function.digest_size());
  const std::array<HashJob, 2> jobs{{{7, 8 * 150, 1}, {0, 8 * 3, 0}}};
  Run(program, function, send_words(device, function.plan(), function.plan().words), on_device, digests)
      .in_passes(jobs, 1);

  auto expected = Hasher(function).update(std::span(bytes).first(3)).finish();
  std::ranges::copy(Hasher(function).update(std::span(bytes).subspan(7, 150)).finish(), std::back_inserter(expected));
  return device.download(digests) == expected;
}

}  // namespace

Recipe detail::batch_recipe(const HashKind& kind) {
  return {std::string(kind.name),
          [&kind](const Variant& variant) { return program_text(variant, "cl/hash/batch.cl", {hash_file(kind)}); },
          [&kind](const Program& program) { return hashes_known_batch(program, kind.sample()); }};
}

unsigned detail::overhead_of(const HashPlan& plan) {
  return plan.lead_bytes + (std::max(plan.padding_bits(), 1U) - 1) / 8;
}

std::size_t detail::longest_short_message(const Device& device, const HashPlan& plan) {
  return blocks_per_pass(device, plan) * plan.block_bytes() - overhead_of(plan) - 1;
}

Verdict detail::hash_batch(const Device& device, const HashFunction& function, const View<const std::uint32_t>& words,
                           const Messages::Parts& messages, const View<std::uint8_t>& digests) {
  const HashPlan& plan = function.plan();
  const core::HashLayout layout =
      layout_of(messages.shape, messages.bytes.size(), !messages.bit_lengths.empty(), messages.base);
  Verdict verdict(device, [layout](std::size_t item) { refuse_message(layout, item); });
  if (layout.count == 0) return verdict;
  const Run run(Program(device, batch_recipe(*plan.kind)), function, words, messages.bytes, digests);
  const bool all_short = layout.longest <= longest_short_message(device, plan);
  if (all_short && layout.offset_words == 0 && layout.has_bit_lengths == 0) {
    run.short_records(layout);
    return verdict;
  }

  const SortedJobs sorted = sort_jobs(device, plan, messages, layout, verdict);
  if (all_short) {
    run.short_jobs(sorted.jobs, layout.longest);
    return verdict;
  }
  const auto counts = device.download(sorted.counts);
  const std::size_t long_words = words_per_job * counts.front();
  auto long_jobs = device.download(sorted.jobs.first(long_words).as<HashJob>());
  run.short_jobs(sorted.jobs.subview(long_words), counts.back());
  run.long_jobs(std::move(long_jobs));
  return verdict;
}

Verdict hash(const Device& device, const HashFunction& function, const Messages& messages,
             const View<std::uint8_t>& digests) {
  if (messages.count() > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the batch has {} messages; give fewer than 2^32 at a time", messages.count()));
  }
  check_digests_size(function, messages.count(), digests.size());
  const Messages::Parts& parts = messages.parts();
  // The offsets and the bit lengths are all read before any digest is written.
  check_overlap(parts.offsets, digests);
  check_overlap(parts.bit_lengths, digests);
  const bool in_place = check_overlap(parts.bytes, digests);
  const auto words = send_words(device, function.plan(), function.plan().words);
  if (!in_place) return hash_batch(device, function, words, parts, digests);

  const auto apart = device.allocate<std::uint8_t>(digests.size());
  device.copy(digests, apart);  // So that a bad item's place stays as it is.
  Verdict verdict = hash_batch(device, function, words, parts, apart);
  device.copy(apart, digests);
  return verdict;
}

}  // namespace portakern
