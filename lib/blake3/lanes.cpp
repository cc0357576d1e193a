#include "lib/blake3/lanes.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "cl/prelude/x86.hpp"
#include "lib/blake3/forest.hpp"

namespace portakern::core {
#include "cl/blake3/core.cl"
}

namespace portakern::detail {
namespace {

using core::blake3_block_at;
using core::blake3_block_bytes;
using core::blake3_chunk_bytes;
using core::blake3_input_words;

constexpr std::size_t lanes = blake3_host_lanes;

// An input of the compression function in each lane.
class Lanes {
 public:
  explicit Lanes(const HashPlan& plan) : mode_(blake3_mode_of(plan)), key_(plan.words.data()) {}
  Lanes(const Lanes&) = delete;
  Lanes& operator=(const Lanes&) = delete;
  ~Lanes() { wipe(std::span(words_)); }

  void hash_chunks(std::uint64_t first_chunk, const std::uint8_t* bytes, std::uint32_t* nodes) {
    start();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      words_[core::blake3_counter_at][lane] = static_cast<std::uint32_t>(first_chunk + lane);
      words_[core::blake3_counter_at + 1][lane] = static_cast<std::uint32_t>((first_chunk + lane) >> 32);
    }
    for (std::uint32_t block = 0; block < core::blake3_chunk_blocks; ++block, bytes += blake3_block_bytes) {
      words_[core::blake3_flags_at].fill(mode_ | core::blake3_block_flags(block, 0));
      compress(bytes, blake3_chunk_bytes);
    }
    store(nodes);
  }

  // Joins a pair of `children` in each lane. The `nodes` may replace them.
  void join(const std::uint32_t* children, std::uint32_t* nodes) {
    start();
    compress(reinterpret_cast<const std::uint8_t*>(children), blake3_block_bytes);
    store(nodes);
  }

 private:
  // A chunk's first input differs from a parent's only in its counter and its flags.
  void start() {
    std::array<std::uint32_t, blake3_input_words> input{};
    core::blake3_start_parent(input.data(), mode_, key_);
    for (std::size_t i = 0; i < input.size(); ++i) words_[i].fill(input[i]);
    wipe(std::span(input));
  }

  void compress(const std::uint8_t* blocks, std::size_t stride) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t i = 0; i < 16; ++i)
        std::memcpy(&words_[blake3_block_at + i][lane], blocks + lane * stride + 4 * i, 4);
    }
    core::with_widest_vectors([this] {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        std::array<std::uint32_t, blake3_input_words> input;
        std::array<std::uint32_t, 16> output;
        UNROLL
        for (std::size_t i = 0; i < input.size(); ++i) input[i] = words_[i][lane];
        core::blake3_compress(input.data(), output.data(), 1);
        UNROLL
        for (std::size_t i = 0; i < blake3_node_words; ++i) words_[i][lane] = output[i];
      }
    });
  }

  void store(std::uint32_t* nodes) const {
    for (std::size_t i = 0; i < lanes * blake3_node_words; ++i)
      nodes[i] = words_[i % blake3_node_words][i / blake3_node_words];
  }

  alignas(64) std::array<std::array<std::uint32_t, lanes>, blake3_input_words> words_{};
  std::uint32_t mode_;
  const std::uint32_t* key_;
};

}  // namespace

HashWords blake3_node_by_lanes(const HashPlan& plan, std::uint64_t first_chunk, std::span<const std::uint8_t> bytes) {
  const std::size_t chunks = bytes.size() / blake3_chunk_bytes;
  HashWords nodes(std::max(chunks, 2 * lanes) *
                  blake3_node_words);  // Near the top, the spare lanes join what lies there.
  Lanes all(plan);
  for (std::size_t i = 0; i < chunks; i += lanes) {
    all.hash_chunks(first_chunk + i, &bytes[i * blake3_chunk_bytes], &nodes[i * blake3_node_words]);
  }
  for (std::size_t parents = chunks / 2; parents > 0; parents /= 2) {
    for (std::size_t i = 0; i < parents; i += lanes)
      all.join(&nodes[2 * i * blake3_node_words], &nodes[i * blake3_node_words]);
  }
  return {nodes.begin(), nodes.begin() + blake3_node_words};
}

}  // namespace portakern::detail
