#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/program.hpp"
#include "host/wipe.hpp"
#include "lib/hash/core.hpp"

namespace portakern::detail {

using HashWords = std::array<std::uint32_t, 32>;

/// A hash's programs, and its functions as the host runs them. lib/hash/kind.hpp makes one from the hash's text.
struct HashKind {
  Recipe (*batch)();
  Recipe (*search)();
  unsigned state_words;
  unsigned length_bytes;
  bool big_endian;
  /// Takes in whole blocks.
  void (*compress)(const core::HashSetup& setup, HashWords& state, std::span<const std::uint8_t> blocks);
  /// The words of the blocks that end a message of `bits` bits: `tail`, which starts a block, and the padding. Each
  /// block has whole pieces of eight words.
  std::vector<std::uint32_t> (*pad)(const core::HashSetup& setup, std::span<const std::uint8_t> tail,
                                    std::uint64_t tail_start, std::uint64_t bits);
  /// Takes in those words, and leaves the digest's bytes at the start of `state`.
  void (*finish)(const core::HashSetup& setup, HashWords& state, std::span<const std::uint32_t> words);
};

/// What stands behind a HashFunction.
struct HashPlan {
  std::string name;
  const HashKind* kind = nullptr;
  core::HashSetup setup{};
  double block_operations = 0;
  double finish_operations = 0;

  ~HashPlan() { wipe(std::as_writable_bytes(std::span(&setup, 1))); }

  /// The most that the padding adds to a message without a further block.
  [[nodiscard]] unsigned overhead() const { return setup.lead_bytes + kind->length_bytes; }
  [[nodiscard]] std::uint64_t blocks_for(std::uint64_t size) const {
    return (size + overhead()) / setup.block_bytes + 1;
  }
  [[nodiscard]] double operations_for(std::uint64_t blocks) const {
    return static_cast<double>(blocks) * block_operations + finish_operations;
  }
};

}  // namespace portakern::detail
