#include "lib/hash/tree.hpp"

#include <algorithm>
#include <bit>

#include "lib/hash/engine.hpp"

namespace portakern::detail {
namespace {

// How a piece of a message lies among its chunks. The tail is never empty, since the body's nodes must be no root.
struct Cut {
  Cut(const HashState& state, std::size_t size) {
    const std::size_t chunk = state.plan().kind->tree->chunk_bytes;
    const std::uint64_t before = state.bits_with(0) / 8;
    head = round_up(before, chunk) - before;
    body = (size - head - 1) / chunk * chunk;
  }

  std::size_t head = 0;
  std::size_t body = 0;
};

// The nodes of the chunks that follow a state, which is at a chunk's end. They wait on the device.
class Subtrees {
 public:
  Subtrees(HashState& state, const Device& device)
      : state_(state),
        device_(device),
        words_(send_words(device, plan(), plan().words)),
        nodes_(device.runtime().allocate(capacity * tree().node_bytes, content_of(plan()))),
        next_chunk_(state.bits_with(0) / 8 / tree().chunk_bytes) {}

  [[nodiscard]] std::uint64_t next_byte() const { return next_chunk_ * tree().chunk_bytes; }
  [[nodiscard]] bool has_room() const { return heights_.size() + most_in_a_run <= capacity; }

  // Cuts whole chunks into the largest subtrees that they hold.
  void queue(const View<const std::uint8_t>& bytes) {
    const std::uint64_t first_chunk = next_chunk_;
    const auto nodes = nodes_.subview(heights_.size() * tree().node_bytes);
    std::vector<core::HashJob> jobs;
    std::size_t longest = 0;
    for (std::size_t at = 0; at < bytes.size();) {
      const auto height = static_cast<unsigned>(
          std::countr_zero(next_chunk_ | std::bit_floor((bytes.size() - at) / tree().chunk_bytes)));
      const std::size_t size = tree().chunk_bytes << height;
      jobs.push_back({at, 8 * size, jobs.size()});
      heights_.push_back(height);
      longest = std::max(longest, size);
      next_chunk_ += std::uint64_t{1} << height;
      at += size;
    }
    Forest forest{
        .bytes = bytes, .count = jobs.size(), .longest = longest, .total = bytes.size(), .first_chunk = first_chunk};
    if (jobs.size() > 1) forest.jobs = device_.runtime().send<core::HashJob>(jobs).as<std::uint64_t>();
    tree().hash(device_, plan(), words_, forest, nodes.first(jobs.size() * tree().node_bytes));
  }

  void add_to_state() {
    Wiped<std::uint8_t> nodes(heights_.size() * tree().node_bytes);
    device_.copy(nodes_.first(nodes.size()), std::span(nodes));
    for (std::size_t i = 0; i < heights_.size(); ++i) {
      state_.add_subtree(heights_[i], std::span(nodes).subspan(i * tree().node_bytes, tree().node_bytes));
    }
    heights_.clear();
  }

 private:
  static constexpr std::size_t most_in_a_run = 2 * 64;  // They grow, and then they shrink.
  static constexpr std::size_t capacity = 512;

  [[nodiscard]] const HashPlan& plan() const { return state_.plan(); }
  [[nodiscard]] const TreeEngine& tree() const { return *plan().kind->tree; }

  HashState& state_;
  const Device& device_;
  View<const std::uint32_t> words_;
  View<std::uint8_t> nodes_;
  std::uint64_t next_chunk_;
  std::vector<unsigned> heights_;
};

}  // namespace

void update_tree(HashState& state, const Device& device, const View<const std::uint8_t>& bytes) {
  const Cut cut(state, bytes.size());
  state.update(device.download(bytes.first(cut.head)));
  Subtrees subtrees(state, device);
  subtrees.queue(bytes.subview(cut.head, cut.body));
  subtrees.add_to_state();
  state.update(device.download(bytes.subview(cut.head + cut.body)));
}

void update_tree(HashState& state, const Device& device, Pipeline& pipeline, std::span<const std::uint8_t> bytes) {
  // The first piece and the last overlap nothing, so a short message has smaller ones. With no output, a piece has a
  // whole slot.
  constexpr std::size_t least_piece = 1 << 20;
  const std::size_t piece_size = std::bit_floor(
      std::min(2 * pipeline.chunk_size(state.plan().kind->tree->chunk_bytes), std::max(bytes.size() / 8, least_piece)));
  const Cut cut(state, bytes.size());
  state.update(bytes.first(cut.head));
  Subtrees subtrees(state, device);
  for (auto rest = bytes.subspan(cut.head, cut.body); !rest.empty();) {
    if (!subtrees.has_room()) subtrees.add_to_state();
    const auto piece = rest.first(std::min<std::size_t>(rest.size(), piece_size - subtrees.next_byte() % piece_size));
    pipeline.push({std::as_bytes(piece)}, {}, [&](auto inputs, const auto& /*output*/) { subtrees.queue(inputs[0]); });
    rest = rest.subspan(piece.size());
  }
  subtrees.add_to_state();
  state.update(bytes.subspan(cut.head + cut.body));
}

}  // namespace portakern::detail
