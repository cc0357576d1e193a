#include "lib/hash/reading.hpp"

#include <algorithm>
#include <atomic>

#include <portakern/watch.hpp>

#include "host/arithmetic.hpp"
#include "host/parallel.hpp"
#include "lib/hash/tree.hpp"

namespace portakern::detail {
namespace {

// Pieces stay in a core's cache between the read and the hash.
constexpr std::size_t serial_piece_size = 256 << 10;
constexpr unsigned subtree_height = 8;
constexpr std::size_t subtrees_for_a_thread = 4;
constexpr std::size_t most_subtrees_at_once = 1 << 14;

void take_in_order(HashState& state, std::uint64_t offset, std::uint64_t end, const Hasher::Reader& read) {
  Wiped<std::uint8_t> room(std::min<std::uint64_t>(end - offset, serial_piece_size));
  for (; offset < end; offset += room.size()) {
    room.resize(std::min<std::uint64_t>(end - offset, room.size()));
    read(offset, room);
    state.update(room);
  }
}

// The state is where a subtree of that size starts.
void take_subtrees(HashState& state, std::uint64_t offset, std::size_t count, const Hasher::Reader& read) {
  const TreeEngine& tree = *state.plan().kind->tree;
  const std::uint64_t first_chunk = state.bits_with(0) / 8 / tree.chunk_bytes;
  std::vector<HashWords> nodes(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    Wiped<std::uint8_t> room(tree.chunk_bytes << subtree_height);
    for (std::size_t i = next++; i < count; i = next++) {
      Watch::poll();
      read(offset + i * room.size(), room);
      nodes[i] = tree.node_on_host(state.plan(), first_chunk + (i << subtree_height), room);
    }
  };
  run_in_parallel(
      std::min(host_threads() - 1, count / subtrees_for_a_thread), [&](std::size_t) { work(); }, work);
  for (const HashWords& node : nodes) {
    state.add_subtree(subtree_height, {reinterpret_cast<const std::uint8_t*>(node.data()), tree.node_bytes});
  }
}

}  // namespace

void update_by_reading(HashState& state, std::uint64_t size, const Hasher::Reader& read) {
  const TreeEngine* const tree = state.plan().kind->tree;
  if (tree == nullptr) return take_in_order(state, 0, size, read);
  const std::size_t subtree_size = tree->chunk_bytes << subtree_height;
  const std::uint64_t before = state.bits_with(0) / 8;
  std::uint64_t done = std::min<std::uint64_t>(size, round_up(before, subtree_size) - before);
  take_in_order(state, 0, done, read);
  while (size - done > subtree_size) {  // A byte must follow, or a node might be the root.
    const std::size_t count = std::min<std::uint64_t>((size - done - 1) / subtree_size, most_subtrees_at_once);
    take_subtrees(state, done, count, read);
    done += std::uint64_t{count} * subtree_size;
  }
  take_in_order(state, done, size, read);
}

}  // namespace portakern::detail
