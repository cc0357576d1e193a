#pragma once

// Makes a HashKind of `Text`: a struct that includes a hash's cl/ file, and then cl/hash/padding.cl.

#include <algorithm>
#include <cstring>

#include "host/arithmetic.hpp"
#include "lib/hash/plan.hpp"

namespace portakern::detail {

template <class Text>
class HostHash {
 public:
  HostHash(const core::HashSetup& setup, HashWords& state) : setup_(setup), state_(state) {
    std::copy_n(state.begin(), Text::hash_state_words, hash_.state);
  }
  HostHash(const HostHash&) = delete;
  HostHash& operator=(const HostHash&) = delete;
  ~HostHash() { std::copy_n(hash_.state, Text::hash_state_words, state_.begin()); }

  static void compress(const core::HashSetup& setup, HashWords& state, std::span<const std::uint8_t> blocks) {
    HostHash host(setup, state);
    const std::size_t block_bytes = Text().hash_block_bytes(&setup);
    std::array<std::uint32_t, Text::hash_block_words> words{};
    for (std::size_t at = 0; at < blocks.size(); at += block_bytes) {
      words = {};
      std::memcpy(words.data(), &blocks[at], block_bytes);
      for (std::uint32_t& word : words) word = Text().hash_word_order(word);
      host.take_block(words);
    }
  }

  static std::vector<std::uint32_t> pad(const core::HashSetup& setup, std::span<const std::uint8_t> tail,
                                        std::uint64_t tail_start, std::uint64_t bits) {
    const std::uint64_t blocks = Text().hash_block_count(&setup, bits);
    std::vector<std::uint32_t> words;
    for (std::uint64_t block = tail_start / setup.block_bytes; block < blocks; ++block) {
      for (unsigned piece = 0; 32 * piece < setup.block_bytes; ++piece) {
        const auto rest = tail.subspan(std::min(block * setup.block_bytes + 32 * piece - tail_start, tail.size()));
        words.resize(words.size() + 8);
        std::uint32_t* const piece_words = &words[words.size() - 8];
        std::copy_n(rest.begin(), std::min<std::size_t>(rest.size(), 32), reinterpret_cast<std::uint8_t*>(piece_words));
        Text().hash_pad_piece(&setup, piece_words, piece, block, blocks, bits);
      }
    }
    return words;
  }

  static void finish(const core::HashSetup& setup, HashWords& state, std::span<const std::uint32_t> words) {
    HostHash host(setup, state);
    const std::size_t block_words = round_up(setup.block_bytes, 32) / 4;
    for (std::size_t at = 0; at < words.size(); at += block_words) host.take_block(words.subspan(at, block_words));
    Text().hash_finish(&host.hash_, &setup);
    for (std::uint32_t& word : host.hash_.state) word = Text().hash_word_order(word);
  }

 private:
  void take_block(std::span<const std::uint32_t> words) {
    for (unsigned i = 0; i < words.size(); ++i) Text().hash_absorb(&hash_, i, words[i]);
    Text().hash_compress(&hash_, &setup_, 0xffff);
  }

  const core::HashSetup& setup_;
  HashWords& state_;
  typename Text::Hash hash_{};
};

template <class Text>
constexpr HashKind kind_of(Recipe (*batch)(), Recipe (*search)()) {
  using Host = HostHash<Text>;
  return {batch,
          search,
          Text::hash_state_words,
          Text::hash_length_bytes,
          Text::hash_is_big_endian != 0,
          Host::compress,
          Host::pad,
          Host::finish};
}

}  // namespace portakern::detail
