#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <portakern/hash_function.hpp>

#include "host/wipe.hpp"
#include "lib/hash/core.hpp"
#include "lib/source.hpp"

namespace portakern::detail {

using HashWords = Wiped<std::uint32_t>;

/// A hash's text as the host runs it. lib/hash/host_engine.hpp makes one. `first` numbers a call's first block.
struct HostEngine {
  unsigned state_words;
  bool big_endian;
  unsigned (*block_bytes)(const HashPlan& plan);
  unsigned (*padding_bits)(const HashPlan& plan);
  void (*start)(const HashPlan& plan, HashWords& state);
  /// Takes in whole blocks, none of which is the last.
  void (*compress)(const HashPlan& plan, HashWords& state, std::uint64_t first, std::span<const std::uint8_t> blocks);
  /// The words of the blocks that end a message of `bits` bits: `tail`, and the padding. Each block has whole pieces of
  /// eight words.
  HashWords (*pad)(const HashPlan& plan, std::uint64_t first, std::span<const std::uint8_t> tail, std::uint64_t bits);
  /// Takes in those words, and gives the digest.
  std::vector<std::uint8_t> (*finish)(const HashPlan& plan, HashWords state, std::uint64_t first,
                                      const HashWords& words, std::uint64_t bits);
};

struct TreeEngine;
struct ChainEngine;

/// One hash, with all its parameters left open. The engines make their programs of this alone.
struct HashKind {
  std::string_view name;
  SourceFile (*file)();
  HostEngine on_host;
  /// The function that a lower-case name stands for, if it is one of these `spellings`.
  std::optional<HashFunction> (*parse)(std::string_view name);
  std::string_view spellings;
  /// For the known answers: one that takes many of its paths.
  HashFunction (*sample)();
  /// For a plan with no key. It may have none to give.
  std::optional<HashFunction> (*with_key)(const HashPlan& plan, std::span<const std::uint8_t> key) = nullptr;
  bool takes_bits = true;  ///< A message may end within a byte.
  /// Its blocks fill their room and take little work, so that cl/hash/short.cl is worth a program.
  bool has_short_kernel = false;
  const TreeEngine* tree = nullptr;
  const ChainEngine* chain = nullptr;
};

/// Every hash of the library.
std::span<const HashKind* const> hash_kinds();

/// What stands behind a HashFunction.
struct HashPlan {
  std::string name;
  const HashKind* kind = nullptr;
  std::size_t digest_bytes = 0;
  double block_operations = 0;
  double finish_operations = 0;
  core::HashParameters parameters{};
  HashWords words{};
  bool has_key = false;     ///< Then the words and every state are secret.
  unsigned lead_bytes = 0;  ///< 1 if a zero byte goes before each message.
  /// Those of the kind's chain. The counts of operations are the first stage's alone.
  bool has_later_stages = false;

  [[nodiscard]] unsigned block_bytes() const { return kind->on_host.block_bytes(*this); }
  [[nodiscard]] unsigned padding_bits() const { return kind->on_host.padding_bits(*this); }
  [[nodiscard]] std::uint64_t blocks_for(std::uint64_t bits) const {
    return core::count_blocks(8 * lead_bytes + bits, padding_bits(), block_bytes());
  }
  [[nodiscard]] double operations_for(std::uint64_t blocks) const {
    return static_cast<double>(blocks) * block_operations + finish_operations;
  }
};

/// A plain function's HMAC, whose words are the inner and the outer state after the key's block. It has 1 in the
/// parameters that `flags` names, which tell the hash so.
HashFunction hmac_of(HashPlan plan, std::span<const std::uint8_t> key, std::initializer_list<unsigned> flags);

}  // namespace portakern::detail
