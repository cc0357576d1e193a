#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <portakern/search.hpp>

#include "lib/hash/state.hpp"

namespace portakern::detail {

/// A puzzle that has been checked, with its prefix hashed. The puzzle outlives it, and any thread may use it.
class CheckedPuzzle {
 public:
  explicit CheckedPuzzle(const Puzzle& puzzle);

  [[nodiscard]] const Puzzle& given() const { return puzzle_; }
  [[nodiscard]] const HashState& after_prefix() const { return after_prefix_; }

  /// Checks a range too. The answer means nothing if that is empty.
  [[nodiscard]] std::uint64_t last_nonce_of(const NonceRange& range) const;

  [[nodiscard]] std::vector<std::uint8_t> encoded(std::uint64_t nonce) const;
  [[nodiscard]] std::vector<std::uint8_t> message_for(std::uint64_t nonce) const;
  [[nodiscard]] std::vector<std::uint8_t> digest_for(std::uint64_t nonce) const;

  [[nodiscard]] bool passes(std::span<const std::uint8_t> digest) const;

  /// A digest's leading word is its most significant one, as the test reads it. If it passes, that word less least() is
  /// at most limit().
  [[nodiscard]] bool leads_with_last_word() const { return std::holds_alternative<BitcoinTarget>(puzzle_.test); }
  [[nodiscard]] std::uint32_t least() const { return least_; }
  [[nodiscard]] std::uint32_t limit() const { return limit_; }
  [[nodiscard]] bool is_candidate(std::span<const std::uint8_t> digest) const;

 private:
  const Puzzle& puzzle_;
  HashState after_prefix_;
  std::vector<std::uint8_t> target_;  // Big-endian. No greater digest passes.
  std::uint32_t least_;
  std::uint32_t limit_;
};

}  // namespace portakern::detail
