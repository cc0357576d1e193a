#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <portakern/search.hpp>

#include "lib/search/core.hpp"

namespace portakern::detail {

/// These throw BadArgument. The second returns the range's last nonce, which means nothing if the range is empty.
void check_puzzle(const Puzzle& puzzle);
std::uint64_t check_range(const Puzzle& puzzle, const NonceRange& range);

/// The padded message for a nonce.
core::Sha256Block block_for(const Puzzle& puzzle, std::uint64_t nonce);

/// One nonce's message and digest, whether they pass or not.
Hit try_nonce(const Puzzle& puzzle, std::uint64_t nonce);

bool passes(const AmoveoScore& test, std::span<const std::uint8_t> digest);

/// A digest that passes starts with a word of at most this.
std::uint32_t first_word_limit(const AmoveoScore& test);
std::uint32_t first_word(std::span<const std::uint8_t> digest);

}  // namespace portakern::detail
