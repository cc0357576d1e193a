#pragma once

// The host's engine. Define HASH as a hash's file, and include this. It gives `host_engine`, and the hash's own names
// as members of `HashText`.

#include <algorithm>
#include <array>
#include <cstring>

#include "cl/prelude/x86.hpp"
#include "host/arithmetic.hpp"
#include "lib/hash/plan.hpp"

// Each hash has the contract's names for its own things, so each has a copy of this that no other sees.
namespace portakern::core {
namespace {

// A hash takes the contract's parameters whether it needs them or not.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
struct HashText {
#include "cl/hash/padding.cl"
};
#pragma GCC diagnostic pop

class HostHash : HashText {
 public:
  using HashPlan = detail::HashPlan;
  using HashWords = detail::HashWords;

  HostHash(const HashPlan& plan, HashWords& state) : setup_(setup_of(plan, tables_.data())), state_(state) {
    hash_fill_tables(&setup_);
    std::ranges::copy(state, hash_.state);
  }
  HostHash(const HostHash&) = delete;
  HostHash& operator=(const HostHash&) = delete;
  ~HostHash() {
    std::ranges::copy(hash_.state, state_.begin());
    detail::wipe(std::span(&hash_, 1));
  }

  static unsigned block_bytes(const HashPlan& plan) {
    const HashSetup setup = setup_of(plan);
    return HashText().hash_block_bytes(&setup);
  }

  static unsigned padding_bits(const HashPlan& plan) {
    const HashSetup setup = setup_of(plan);
    return HashText().hash_padding_bits(&setup);
  }

  static void start(const HashPlan& plan, HashWords& state) {
    state.resize(hash_state_words);
    HostHash host(plan, state);
    host.hash_start(&host.hash_, &host.setup_);
  }

  static void compress(const HashPlan& plan, HashWords& state, std::uint64_t first,
                       std::span<const std::uint8_t> blocks) {
    HostHash host(plan, state);
    std::array<std::uint32_t, hash_block_words> words{};
    with_later_instructions([&] {
      const std::size_t size = block_bytes(plan);
      for (std::size_t at = 0; at < blocks.size(); at += size, ++first) {
        words = {};
        std::memcpy(words.data(), &blocks[at], size);
        for (std::uint32_t& word : words) word = host.hash_word_order(word);
        host.take_block(std::span(words).first(detail::round_up(size, 32) / 4), first, false, 8 * size * (first + 1));
      }
    });
    detail::wipe(std::span(words));
  }

  static HashWords pad(const HashPlan& plan, std::uint64_t first, std::span<const std::uint8_t> tail,
                       std::uint64_t bits) {
    const HashSetup setup = setup_of(plan);
    const std::size_t size = block_bytes(plan);
    const std::uint64_t blocks = HashText().hash_block_count(&setup, bits);
    HashWords words((blocks - first) * detail::round_up(size, 32) / 4);
    std::uint32_t* next = words.data();
    for (std::uint64_t block = first; block < blocks; ++block) {
      const HashEnd end = HashText().hash_end_at(&setup, block, block + 1 == blocks, bits);
      for (unsigned piece = 0; 32 * piece < size; ++piece, next += 8) {
        const auto rest = tail.subspan(std::min<std::size_t>((block - first) * size + 32 * piece, tail.size()));
        std::copy_n(rest.begin(), std::min<std::size_t>(rest.size(), 32), reinterpret_cast<std::uint8_t*>(next));
        HashText().hash_pad_piece(&setup, next, piece, end);
      }
    }
    return words;
  }

  static std::vector<std::uint8_t> finish(const HashPlan& plan, HashWords state, std::uint64_t first,
                                          const HashWords& words, std::uint64_t bits) {
    HostHash host(plan, state);
    const std::size_t block_words = detail::round_up(block_bytes(plan), 32) / 4;
    for (std::size_t at = 0; at < words.size(); at += block_words, ++first) {
      host.take_block(std::span(words).subspan(at, block_words), first, at + block_words == words.size(), bits);
    }
    host.hash_finish(&host.hash_, &host.setup_);
    std::vector<std::uint8_t> digest(plan.digest_bytes);
    for (unsigned i = 0; i < digest.size(); ++i) {
      digest[i] =
          static_cast<std::uint8_t>(host.hash_word_order(host.hash_digest_word(&host.hash_, i / 4)) >> i % 4 * 8);
    }
    return digest;
  }

 private:
  static HashSetup setup_of(const HashPlan& plan, std::uint32_t* tables = nullptr) {
    return {plan.parameters, plan.words.data(), tables, 1, 0};
  }

  void take_block(std::span<const std::uint32_t> words, std::uint64_t number, bool is_last, std::uint64_t bits) {
    for (unsigned i = 0; i < words.size(); ++i) hash_absorb(&hash_, i, words[i]);
    hash_compress(&hash_, &setup_, hash_block_at(number, hash_end_at(&setup_, number, is_last, bits), ALL_WORDS_VARY));
  }

  std::array<std::uint32_t, hash_table_words> tables_{};
  HashSetup setup_;
  HashWords& state_;
  Hash hash_{};
};

inline constexpr detail::HostEngine host_engine{HashText::hash_state_words,
                                                HashText::hash_is_big_endian != 0,
                                                HostHash::block_bytes,
                                                HostHash::padding_bits,
                                                HostHash::start,
                                                HostHash::compress,
                                                HostHash::pad,
                                                HostHash::finish};

}  // namespace
}  // namespace portakern::core
