#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <portakern/control.hpp>
#include <portakern/device.hpp>

namespace portakern {

/// A nonce written as 1 to 8 bytes, the highest first.
struct BigEndianNonce {
  unsigned bytes = 8;
};

/// Amoveo's test. With z the digest's leading zero bits and m the eight bits after its first one, the score
/// 256 z + m must be greater than the difficulty.
struct AmoveoScore {
  std::uint32_t difficulty = 0;
};

/// A hit is a nonce for which the SHA-256 digest of the prefix and the nonce passes the test.
/// Those two have 55 bytes together: Amoveo's 32 bytes of work and its 23-byte nonce, whose end is searched.
struct Puzzle {
  std::vector<std::uint8_t> prefix{};
  BigEndianNonce nonce{};
  AmoveoScore test{};
};

/// Without a count, the range runs to the last nonce that the encoding holds. One that passes it is a BadArgument.
struct NonceRange {
  std::uint64_t from = 0;
  std::optional<std::uint64_t> count{};
};

/// The digest is the host's own: every hit is computed again there.
struct Hit {
  std::uint64_t nonce = 0;
  std::vector<std::uint8_t> message;
  std::vector<std::uint8_t> digest;
};

/// The lowest hit, or nothing if the range has none. Progress is counted in nonces.
[[nodiscard]] std::optional<Hit> search(const Device& device, const Puzzle& puzzle, const NonceRange& range = {},
                                        const Control& control = {});

/// Passes every hit to `on_hit`, in ascending order and in bounded memory.
void search_all(const Device& device, const Puzzle& puzzle, const NonceRange& range,
                const std::function<void(const Hit&)>& on_hit, const Control& control = {});

}  // namespace portakern
