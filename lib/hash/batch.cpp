#include "lib/hash/batch.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "host/arithmetic.hpp"
#include "host/parallel.hpp"
#include "host/region.hpp"
#include "kernels/hash.hpp"
#include "lib/hash/chain.hpp"
#include "lib/hash/engine.hpp"
#include "lib/hash/short.hpp"
#include "lib/hash/sort.hpp"
#include "lib/hash/speeds.hpp"
#include "lib/hash/tree.hpp"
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
      const Messages::Parts& messages, const View<std::uint8_t>& digests, const Verdict& verdict)
      : program_(std::move(program)),
        function_(function),
        words_(words),
        messages_(messages),
        digests_(digests),
        verdict_(verdict) {}

  // Short messages with no bit lengths, as they lie.
  void unsorted(std::size_t longest) const {
    if (suits_short_kernel(program_.device(), plan(), messages_.shape.count, longest)) {
      hash_single_blocks(program_.device(), plan(), words_, messages_, longest, digests_, verdict_);
    } else {
      launch({}, 0, plan().blocks_for(8 * longest), {});
    }
  }

  void short_jobs(const View<const std::uint64_t>& jobs, std::size_t longest) const {
    if (!jobs.empty()) launch(jobs, 0, plan().blocks_for(8 * longest + 7), {});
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
      launch(on_device.first(words_per_job * jobs.size()), block, block + pass_blocks, states);
      block += pass_blocks;
      while (!jobs.empty() && plan().blocks_for(jobs.back().bits) <= block) jobs = jobs.first(jobs.size() - 1);
    }
  }

 private:
  [[nodiscard]] const HashPlan& plan() const { return function_.plan(); }

  void on_host(const HashJob& job) const {
    const Device& device = program_.device();
    const auto last = device.download(messages_.bytes.subview(job.start + job.bits / 8, job.bits % 8 != 0 ? 1 : 0));
    const auto digest = Hasher(function_)
                            .update(device, messages_.bytes.subview(job.start, job.bits / 8))
                            .finish(last.empty() ? 0 : last[0], job.bits % 8);
    device.copy(device.runtime().send<std::uint8_t>(digest),
                digests_.subview(job.index * digest.size(), digest.size()));
  }

  // Those of each record that hold no padding, if all records are aligned as the first one is.
  [[nodiscard]] std::uint32_t plain_blocks(const core::HashLayout& layout) const {
    const bool is_even = layout.offset_words == 0 && layout.has_validity == 0 && layout.stride % 16 == 0 &&
                         plan().lead_bytes == 0 && plan().block_bytes() % 8 == 0;
    return is_even ? static_cast<std::uint32_t>(
                         std::min(layout.longest / plan().block_bytes(), plan().blocks_for(8 * layout.longest) - 1))
                   : 0;
  }

  void launch(const View<const std::uint64_t>& jobs, std::uint64_t first_block, std::uint64_t end_block,
              const View<std::uint32_t>& states) const {
    core::HashLayout layout = layout_of(plan(), messages_);
    if (!jobs.empty()) layout.count = jobs.size() / words_per_job;
    const Grid grid = program_.grid_for(divide_up(layout.count, program_.variant().word_lanes),
                                        plan().operations_for(end_block - first_block));
    program_.launch(grid, kernels::hash_messages{.parameters = plan().parameters,
                                                 .one = 1U,
                                                 .lead_bytes = plan().lead_bytes,
                                                 .digest_bytes = static_cast<std::uint32_t>(plan().digest_bytes),
                                                 .layout = layout,
                                                 .listed = !jobs.empty(),
                                                 .plain_blocks = jobs.empty() ? plain_blocks(layout) : 0,
                                                 .first_block = first_block,
                                                 .end_block = end_block,
                                                 .size = messages_.bytes.size(),
                                                 .words = words_,
                                                 .bytes = messages_.bytes,
                                                 .offsets = messages_.offsets,
                                                 .validity = messages_.validity,
                                                 .jobs = jobs,
                                                 .states = states,
                                                 .digests = digests_,
                                                 .verdict = verdict_.word()});
  }

  Program program_;
  const HashFunction& function_;
  View<const std::uint32_t> words_;
  const Messages::Parts& messages_;
  const View<std::uint8_t>& digests_;
  const Verdict& verdict_;
};

// Each lane takes a short message. Unless their lengths are known to be alike, they are sorted first.
void hash_by_length(const Device& device, const HashFunction& function, const View<const std::uint32_t>& words,
                    const Messages::Parts& messages, const View<std::uint8_t>& digests, const Verdict& verdict) {
  const HashPlan& plan = function.plan();
  const core::HashLayout layout = layout_of(plan, messages);
  const Run run(Program(device, batch_recipe(*plan.kind)), function, words, messages, digests, verdict);
  const bool all_short = layout.longest <= longest_short_message(device, plan);
  const bool are_alike = layout.offset_words == 0 || plan.blocks_for(8 * layout.longest) == 1;
  if (all_short && are_alike && layout.has_bit_lengths == 0) return run.unsorted(layout.longest);

  // Where messages are half a block on average, most are one block. Often all are, and then none need be counted.
  const bool singles_go_first = !all_short && layout.offset_words != 0 && layout.has_bit_lengths == 0 &&
                                messages.bytes.size() / layout.count <= plan.block_bytes() / 2 &&
                                suits_short_kernel(device, plan, layout.count, 0);
  if (singles_go_first) {
    const auto some_left =
        hash_single_blocks(device, plan, words, messages, longest_single_block(plan), digests, verdict);
    if (device.download(some_left).front() == 0) return;
  }

  const Sorter sorter(Program(device, hash_sort_recipe()), plan, messages, verdict);
  if (all_short) return run.short_jobs(sorter.sorted_jobs(), layout.longest);
  const auto counts = device.download(sorter.counts());
  const bool in_one_short_bucket = std::count(counts.begin() + 1, counts.end() - 1, layout.count) == 1;
  if (in_one_short_bucket && layout.has_bit_lengths == 0) return run.unsorted(counts.back());

  const std::size_t done = singles_go_first ? counts[core::length_buckets - 1] : 0;
  const auto jobs = sorter.sorted_jobs().first(words_per_job * (layout.count - done));
  const auto long_jobs = jobs.first(words_per_job * counts.front());
  auto on_host = plan.kind->tree == nullptr ? device.download(long_jobs.as<HashJob>()) : std::vector<HashJob>();
  run.short_jobs(jobs.subview(long_jobs.size()), counts.back());
  if (plan.kind->tree == nullptr) return run.long_jobs(std::move(on_host));
  if (!long_jobs.empty())
    plan.kind->tree->hash(device, plan, words, {messages.bytes, counts.front(), layout.longest, 0, long_jobs}, digests);
}

// Whether a tree's kernels take all messages: they alone give long digests, and they need no wait where the host
// knows how many bytes there are.
bool is_all_for_tree(const Device& device, const HashPlan& plan, const Messages::Parts& messages) {
  if (plan.kind->tree == nullptr) return false;
  return plan.digest_bytes > plan.kind->tree->short_digest_bytes ||
         (messages.shape.longest > longest_short_message(device, plan) &&
          (messages.shape.offset_size == 0 || messages.is_checked));
}

void hash_by_tree(const Device& device, const HashPlan& plan, const View<const std::uint32_t>& words,
                  const Messages::Parts& messages, const View<std::uint8_t>& digests, const Verdict& verdict) {
  const core::HashLayout layout = layout_of(plan, messages);
  Forest forest{messages.bytes, layout.count, layout.longest, layout.stride};
  if (layout.offset_words != 0 || layout.has_bit_lengths != 0) {
    forest.jobs = Sorter(Program(device, hash_sort_recipe()), plan, messages, verdict).sorted_jobs();
  }
  // Around a bad offset, a column's good messages may overlap.
  if (layout.offset_words == 0) forest.total = bytes_of(layout.count, layout.longest);
  if (layout.offset_words != 0 && messages.is_checked) forest.total = messages.bytes.size();
  plan.kind->tree->hash(device, plan, words, forest, digests);
}

bool hashes_known_batch(const Program& program, const HashFunction& function) {
  const Device& device = program.device();
  const auto bytes = counting_bytes(170, 1);
  const Messages::Parts on_device{device.upload(bytes), {}, {}};
  const auto digests = device.allocate<std::uint8_t>(2 * function.digest_size());
  const std::array<HashJob, 2> jobs{{{7, 8 * 150, 1}, {0, 8 * 3, 0}}};
  Run(program, function, send_words(device, function.plan(), function.plan().words), on_device, digests,
      Verdict(device, {}))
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
  if (plan.kind->tree != nullptr) return plan.kind->tree->chunk_bytes - plan.lead_bytes;
  return blocks_per_pass(device, plan) * plan.block_bytes() - overhead_of(plan) - 1;
}

Verdict detail::hash_batch(const Device& device, const HashFunction& function, const View<const std::uint32_t>& words,
                           const Messages::Parts& messages, const View<std::uint8_t>& digests) {
  const HashPlan& plan = function.plan();
  const core::HashLayout layout = layout_of(plan, messages);
  Verdict verdict(device, [layout](std::size_t item) { refuse_message(layout, item); });
  if (layout.count == 0) return verdict;
  if (plan.has_later_stages) {
    hash_by_chain(device, plan, words, messages, digests, verdict);
  } else if (is_all_for_tree(device, plan, messages)) {
    hash_by_tree(device, plan, words, messages, digests, verdict);
  } else {
    hash_by_length(device, function, words, messages, digests, verdict);
  }
  if (layout.has_validity != 0) clear_nulls(Program(device, hash_sort_recipe()), plan, messages, digests);
  return verdict;
}

Verdict hash(const Device& device, const HashFunction& function, const Messages& messages,
             const View<std::uint8_t>& digests) {
  if (messages.count() > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the batch has {} messages; give fewer than 2^32 at a time", messages.count()));
  }
  check_digests_size(function, messages.count(), digests.size());
  const Messages::Parts& parts = messages.parts();
  const auto starts_at = [&](const auto& input) { return check_overlap(input, digests); };
  const bool in_place =
      starts_at(parts.bytes) + starts_at(parts.offsets) + starts_at(parts.bit_lengths) + starts_at(parts.validity) > 0;
  const auto words = send_words(device, function.plan(), function.plan().words);
  if (!in_place) return hash_batch(device, function, words, parts, digests);

  const auto apart = device.allocate<std::uint8_t>(digests.size());
  device.copy(digests, apart);  // So that a bad item's place stays as it is.
  Verdict verdict = hash_batch(device, function, words, parts, apart);
  device.copy(apart, digests);
  return verdict;
}

void detail::check_digests_size(const HashFunction& function, std::size_t count, std::size_t size) {
  if (size != bytes_of(count, function.digest_size())) {
    throw BadArgument(fmt::format("the output has {} bytes, but {} digests of {} take {}", size, count, function.name(),
                                  count * function.digest_size()));
  }
}

}  // namespace portakern
