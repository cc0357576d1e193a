#pragma once

#include "lib/hash/plan.hpp"

namespace portakern::detail {

/// A message that the host has hashed up to the last block that cannot be its last.
class HashState {
 public:
  explicit HashState(const HashFunction& function);

  void update(std::span<const std::uint8_t> bytes);
  /// For a tree hash that is at a chunk's end: takes in 2^height chunks, given their node. More must follow.
  void add_subtree(unsigned height, std::span<const std::uint8_t> node);

  [[nodiscard]] const HashPlan& plan() const { return function_.plan(); }
  [[nodiscard]] const HashWords& words() const { return words_; }
  [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
  /// The bytes after those blocks.
  [[nodiscard]] std::size_t pending() const { return pending_.size(); }
  /// Of the whole message, if `rest` bytes end it.
  [[nodiscard]] std::uint64_t bits_with(std::size_t rest) const;

  /// The words that are still to be taken in, if `rest` ends the message, less its last `spare_bits` bits.
  [[nodiscard]] HashWords closing_words(std::span<const std::uint8_t> rest, unsigned spare_bits = 0) const;
  [[nodiscard]] std::vector<std::uint8_t> digest(std::span<const std::uint8_t> rest, unsigned spare_bits = 0) const;

 private:
  HashFunction function_;
  HashWords words_;
  std::uint64_t blocks_ = 0;
  Wiped<std::uint8_t> pending_;
};

}  // namespace portakern::detail
