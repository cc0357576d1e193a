#include "lib/blake3/host.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "lib/blake3/forest.hpp"
#include "lib/blake3/lanes.hpp"

namespace portakern::core {
#include "cl/blake3/core.cl"
}

namespace portakern::detail {
namespace {

using core::blake3_block_bytes;
using core::blake3_chunk_blocks;

constexpr std::size_t stack_at = 2 * blake3_node_words;
constexpr std::size_t most_chunks_at_once = 256;
constexpr std::size_t most_height = 54;  // 2^64 bytes.

std::size_t place_on_stack(std::uint64_t first_chunk) {
  return stack_at + blake3_node_words * static_cast<std::size_t>(std::popcount(first_chunk));
}

// Holds one compression's input, until it is known whether that is the root's.
class Compressor {
 public:
  explicit Compressor(const HashPlan& plan) : mode_(blake3_mode_of(plan)), key_(plan.words.data()) {}
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  ~Compressor() {
    wipe(std::span(input_));
    wipe(std::span(output_));
  }

  void load_key(std::uint32_t* chain) const { core::blake3_load_key(chain, mode_, key_); }

  void set_block(const std::uint32_t* chain, std::uint64_t number, std::span<const std::byte> block, bool is_last) {
    std::copy_n(chain, blake3_node_words, input_.begin());
    if (block.size() < blake3_block_bytes) std::fill_n(&input_[core::blake3_block_at], 16, 0);
    std::memcpy(&input_[core::blake3_block_at], block.data(), block.size());
    core::blake3_set_counter(input_.data(), number / blake3_chunk_blocks);
    input_[core::blake3_length_at] = static_cast<std::uint32_t>(block.size());
    input_[core::blake3_flags_at] =
        mode_ | core::blake3_block_flags(static_cast<std::uint32_t>(number), is_last ? ~0U : 0);
  }

  void set_parent(const std::uint32_t* left, const std::uint32_t* right) {
    core::blake3_start_parent(input_.data(), mode_, key_);
    std::copy_n(right, blake3_node_words, std::copy_n(left, blake3_node_words, &input_[core::blake3_block_at]));
  }

  // It lasts until the next call.
  const std::uint32_t* compress() {
    core::blake3_compress(input_.data(), output_.data(), 1);
    return output_.data();
  }

  void write_root_output(std::span<std::uint8_t> digest) {
    input_[core::blake3_flags_at] |= core::blake3_root;
    for (std::size_t at = 0; at < digest.size(); at += blake3_block_bytes) {
      core::blake3_set_counter(input_.data(), at / blake3_block_bytes);
      std::memcpy(&digest[at], compress(), std::min<std::size_t>(digest.size() - at, blake3_block_bytes));
    }
  }

  // More of the message follows, so each pair of equal subtrees can be joined now.
  void push(HashWords& state, std::uint64_t first_chunk, unsigned height, const std::uint32_t* node) {
    std::size_t place = place_on_stack(first_chunk);
    for (; (first_chunk >> height & 1) != 0; ++height) {
      place -= blake3_node_words;
      set_parent(&state[place], node);
      node = compress();
    }
    std::copy_n(node, blake3_node_words, &state[place]);
    load_key(state.data());
  }

 private:
  std::uint32_t mode_;
  const std::uint32_t* key_;
  std::array<std::uint32_t, core::blake3_input_words> input_{};
  std::array<std::uint32_t, 16> output_{};
};

}  // namespace

void start_blake3(const HashPlan& plan, HashWords& state) {
  state.resize(stack_at + blake3_node_words * most_height);
  Compressor(plan).load_key(state.data());
}

void compress_blake3(const HashPlan& plan, HashWords& state, std::uint64_t first,
                     std::span<const std::uint8_t> blocks) {
  Compressor compressor(plan);
  for (std::size_t taken = 0; !blocks.empty(); blocks = blocks.subspan(taken * blake3_block_bytes), first += taken) {
    // The largest subtree that starts here.
    const std::uint64_t most =
        std::min<std::uint64_t>(blocks.size() / blake3_block_bytes, most_chunks_at_once * blake3_chunk_blocks);
    taken = std::size_t{1} << std::countr_zero(first | std::bit_floor(most));
    if (taken >= blake3_host_lanes * blake3_chunk_blocks) {
      const std::uint64_t chunk = first / blake3_chunk_blocks;
      compressor.push(state, chunk, static_cast<unsigned>(std::countr_zero(taken / blake3_chunk_blocks)),
                      blake3_node_by_lanes(plan, chunk, blocks.first(taken * blake3_block_bytes)).data());
      continue;
    }
    taken = 1;
    compressor.set_block(state.data(), first, std::as_bytes(blocks.first(blake3_block_bytes)), false);
    const std::uint32_t* chain = compressor.compress();
    if ((first + 1) % blake3_chunk_blocks == 0) {
      compressor.push(state, first / blake3_chunk_blocks, 0, chain);
    } else {
      std::copy_n(chain, blake3_node_words, state.begin());
    }
  }
}

std::vector<std::uint8_t> finish_blake3(const HashPlan& plan, HashWords state, std::uint64_t first,
                                        const HashWords& words, std::uint64_t bits) {
  const std::span rest(reinterpret_cast<const std::uint8_t*>(words.data()), bits / 8 - first * blake3_block_bytes);
  const std::size_t inner_blocks = words.size() / 16 - 1;
  compress_blake3(plan, state, first, rest.first(inner_blocks * blake3_block_bytes));
  first += inner_blocks;

  Compressor compressor(plan);
  compressor.set_block(state.data(), first, std::as_bytes(rest.subspan(inner_blocks * blake3_block_bytes)), true);
  for (std::size_t place = place_on_stack(first / blake3_chunk_blocks); place > stack_at; place -= blake3_node_words) {
    compressor.set_parent(&state[place - blake3_node_words], compressor.compress());
  }
  std::vector<std::uint8_t> digest(plan.digest_bytes);
  compressor.write_root_output(digest);
  return digest;
}

void add_blake3_subtree(const HashPlan& plan, HashWords& state, std::uint64_t first_chunk, unsigned height,
                        std::span<const std::uint8_t> node) {
  std::memcpy(state.data(), node.data(), node.size());  // No chunk is open, so that place is free.
  Compressor(plan).push(state, first_chunk, height, state.data());
}

std::span<const std::uint32_t> blake3_stacked_node(const HashWords& state, std::uint64_t first_chunk) {
  return std::span(state).subspan(place_on_stack(first_chunk), blake3_node_words);
}

HashWords blake3_node_of(const HashPlan& plan, std::uint64_t first_chunk, std::span<const std::uint8_t> bytes) {
  Compressor compressor(plan);
  HashWords node(blake3_node_words);
  if (bytes.size() > core::blake3_chunk_bytes) {
    const std::size_t left = std::bit_floor(bytes.size() - 1);
    compressor.set_parent(
        blake3_node_of(plan, first_chunk, bytes.first(left)).data(),
        blake3_node_of(plan, first_chunk + left / core::blake3_chunk_bytes, bytes.subspan(left)).data());
    std::copy_n(compressor.compress(), blake3_node_words, node.begin());
    return node;
  }
  compressor.load_key(node.data());
  for (std::uint64_t number = first_chunk * blake3_chunk_blocks; !bytes.empty(); ++number) {
    const auto block = bytes.first(std::min<std::size_t>(bytes.size(), blake3_block_bytes));
    bytes = bytes.subspan(block.size());
    compressor.set_block(node.data(), number, std::as_bytes(block), bytes.empty());
    std::copy_n(compressor.compress(), blake3_node_words, node.begin());
  }
  return node;
}

}  // namespace portakern::detail
