#pragma once

#include <portakern/hash_function.hpp>

#include "lib/hash/plan.hpp"

namespace portakern::detail {

/// A message that the host has hashed up to its last whole block.
class HashState {
 public:
  explicit HashState(const HashFunction& function);
  HashState(const HashState&) = default;
  HashState& operator=(const HashState&) = default;
  ~HashState() { wipe(std::as_writable_bytes(std::span(words_))); }

  void update(std::span<const std::uint8_t> bytes);

  [[nodiscard]] const HashWords& words() const { return words_; }
  /// The bytes after the last whole block.
  [[nodiscard]] std::size_t pending() const { return pending_.size(); }

  /// The words that are still to be taken in, if `rest` ends the message, less its last `spare_bits` bits.
  [[nodiscard]] std::vector<std::uint32_t> closing_words(std::span<const std::uint8_t> rest,
                                                         unsigned spare_bits = 0) const;
  [[nodiscard]] std::vector<std::uint8_t> digest(std::span<const std::uint8_t> rest, unsigned spare_bits = 0) const;

 private:
  HashFunction function_;
  HashWords words_{};
  std::uint64_t hashed_ = 0;
  std::vector<std::uint8_t> pending_;
};

}  // namespace portakern::detail
