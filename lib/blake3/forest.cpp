#include "lib/blake3/forest.hpp"

#include <algorithm>

#include "kernels/blake3.hpp"
#include "lib/hash/engine.hpp"
#include "lib/hash/sort.hpp"
#include "lib/recipes.hpp"
#include "lib/scan/scan.hpp"

namespace portakern::detail {
namespace {

constexpr std::size_t root_bytes = 4 * core::blake3_input_words;

// The launches for as many messages as have room for their roots.
class ForestRun {
 public:
  ForestRun(const Program& program, const HashPlan& plan, const View<const std::uint32_t>& key, const Forest& forest)
      : program_(program),
        plan_(plan),
        key_(key),
        forest_(forest),
        shape_{forest.count,
               forest.stride,
               forest.longest,
               forest.first_chunk.value_or(0),
               forest.jobs.empty() ? 0U : 1U,
               forest.first_chunk ? 1U : 0U,
               forest.first_chunk ? 0U : plan.lead_bytes,
               blake3_mode_of(plan)},
        most_further_(core::blake3_nodes_in(forest.longest + shape_.lead_bytes, 0) - 1),
        roots_(allocate(forest.count * root_bytes)) {}

  // A sixteenth of the budget, since a pipeline's slots take half, and the pool rounds sizes up.
  static std::size_t room_on(const Device& device) {
    return std::min(device.runtime().memory_budget() / 16, device.info().largest_buffer);
  }

  void count_chunks() {
    const Device& device = program_.device();
    const auto sums = device.allocate<std::uint64_t>(forest_.count + 2);
    const auto most = sums.subview(forest_.count + 1);
    device.zero(most);
    program_.launch(program_.grid_for(forest_.count, 50),
                    kernels::blake3_count_chunks{
                        .shape = shape_, .jobs = forest_.jobs, .further = sums, .most = most.as<std::uint32_t>()});
    running_sums(device, sums.first(forest_.count + 1));
    further_ = sums;
    if (forest_.total) {
      all_further_ = *forest_.total / core::blake3_chunk_bytes;
    } else {
      const auto counted = device.download(sums.subview(forest_.count));
      all_further_ = counted[0];
      most_further_ = counted[1];
    }
  }

  void find_roots() const {
    View<std::uint32_t> below;
    unsigned level = 0;
    for (bool of_chunks = true; of_chunks || !is_top(level); of_chunks = false) {
      const unsigned folds = folds_from(level, of_chunks);
      const std::size_t nodes = nodes_at(level + folds);
      const auto above = allocate(is_top(level + folds) ? 0 : nodes * core::blake3_node_bytes).as<std::uint32_t>();
      const double blocks = of_chunks ? core::blake3_chunk_blocks + 1 : 1;
      program_.launch({divide_up(nodes << folds, core::blake3_tile),
                       blocks * plan_.block_operations * double{core::blake3_tile} / program_.variant().word_lanes},
                      kernels::blake3_pass{.shape = shape_,
                                           .one = 1U,
                                           .of_chunks = of_chunks,
                                           .level = level,
                                           .folds = folds,
                                           .size = forest_.bytes.size(),
                                           .key = key_,
                                           .bytes = forest_.bytes,
                                           .jobs = forest_.jobs,
                                           .further = further_,
                                           .below = below,
                                           .above = above,
                                           .roots = roots_});
      below = above;
      level += folds;
    }
  }

  void write_output(std::size_t digest_bytes, const View<std::uint8_t>& digests) const {
    const std::size_t blocks = divide_up(digest_bytes, core::blake3_block_bytes);
    program_.launch(
        program_.grid_for(divide_up(forest_.count * blocks, program_.variant().word_lanes), plan_.block_operations),
        kernels::blake3_output{.shape = shape_,
                               .one = 1U,
                               .digest_bytes = digest_bytes,
                               .blocks = blocks,
                               .jobs = forest_.jobs,
                               .roots = roots_,
                               .digests = digests});
  }

 private:
  [[nodiscard]] View<std::uint8_t> allocate(std::size_t size) const {
    return size == 0 ? View<std::uint8_t>()
                     : View<std::uint8_t>(program_.device().runtime().allocate(size, content_of(plan_)));
  }

  [[nodiscard]] bool is_top(unsigned level) const { return most_further_ >> level == 0; }

  [[nodiscard]] std::size_t nodes_at(unsigned level) const {
    return shape_.listed != 0 ? core::blake3_listed_place(forest_.count, all_further_, level)
                              : forest_.count * ((most_further_ >> level) + 1);
  }

  // A pass gives each message a multiple of 2^folds slots, so more folds leave more slots empty. Among chunks those are
  // dear, and so are folds that fill less than half a warp. Neither counts if the device has lanes to spare, or if the
  // nodes would take too much memory.
  [[nodiscard]] unsigned folds_from(unsigned level, bool of_chunks) const {
    constexpr unsigned cheap_folds = 4;
    const Device& device = program_.device();
    const std::size_t nodes = nodes_at(level);
    const auto is_worth_another = [&](unsigned folds) {
      const std::size_t slots = nodes_at(level + folds + 1) << (folds + 1);
      return (of_chunks ? folds < cheap_folds && slots <= nodes + nodes / 16 : slots <= 4 * nodes) ||
             slots <= std::size_t{core::blake3_tile} * device.info().compute_units ||
             nodes_at(level + folds) * core::blake3_node_bytes > room_on(device);
    };
    unsigned folds = 0;
    while (folds < core::blake3_tile_levels && !is_top(level + folds) && is_worth_another(folds)) ++folds;
    return folds;
  }

  const Program& program_;
  const HashPlan& plan_;
  const View<const std::uint32_t>& key_;
  const Forest& forest_;
  core::Blake3Forest shape_;
  std::uint64_t most_further_;  // Chunks after a message's first, as are the next two.
  std::uint64_t all_further_ = 0;
  View<const std::uint64_t> further_;
  View<std::uint8_t> roots_;
};

bool gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const HashFunction function = HashFunction::blake3_keyed(counting_bytes(32), 70);
  const auto bytes = counting_bytes(2100, 1);
  const std::array<core::HashJob, 2> jobs{{{0, 8 * 2100, 1}, {3, 8 * 70, 0}}};
  const Forest forest{device.upload(bytes), jobs.size(), bytes.size(), 0, device.upload(jobs).as<std::uint64_t>()};
  const auto key = send_words(device, function.plan(), function.plan().words);
  const auto digests = device.allocate<std::uint8_t>(jobs.size() * function.digest_size());
  ForestRun run(program, function.plan(), key, forest);
  run.count_chunks();
  run.find_roots();
  run.write_output(function.digest_size(), digests);

  auto expected = Hasher(function).update(std::span(bytes).subspan(3, 70)).finish();
  std::ranges::copy(Hasher(function).update(bytes).finish(), std::back_inserter(expected));
  return device.download(digests) == expected;
}

}  // namespace

Recipe blake3_tree_recipe() { return {"blake3-tree", source_of("cl/blake3/tree.cl"), gives_known_answer}; }

void hash_blake3_forest(const Device& device, const HashPlan& plan, const View<const std::uint32_t>& words,
                        const Forest& forest, const View<std::uint8_t>& digests) {
  const Program program(device, blake3_tree_recipe());
  const std::size_t digest_bytes = forest.first_chunk ? std::size_t{core::blake3_node_bytes} : plan.digest_bytes;
  const std::size_t most_messages = std::max<std::size_t>(ForestRun::room_on(device) / root_bytes, 1);
  for (std::size_t first = 0; first < forest.count; first += most_messages) {
    Forest part = forest;
    part.count = std::min(most_messages, forest.count - first);
    const bool listed = !forest.jobs.empty();
    if (listed) {
      part.jobs = forest.jobs.subview(words_per_job * first, words_per_job * part.count);
    } else {
      part.bytes = forest.bytes.subview(first * forest.stride);
    }
    ForestRun run(program, plan, words, part);
    if (listed) run.count_chunks();
    run.find_roots();
    run.write_output(digest_bytes, digests.subview(listed ? 0 : first * digest_bytes));
  }
}

}  // namespace portakern::detail
