#pragma once

#include <cstddef>
#include <span>

#include "lib/hash/plan.hpp"

namespace portakern::detail {

/// How fast each side hashes serial messages, in bytes a second. A lane of a device is far slower than a core of the
/// host, so the device wins only with many messages at once.
struct HashSpeeds {
  double core = 0;
  double host = 0;
  double lane = 0;
  double device = 0;

  /// The host's are timed, once for each function. The device's are estimates.
  static HashSpeeds of(const Device& device, const HashFunction& function);

  /// How many of a device's jobs, sorted with the longest first, the host should take for the least time in all.
  [[nodiscard]] std::size_t count_for_host(std::span<const core::HashJob> jobs) const;
  /// The speeds for jobs that must cross the link first, in that many waves.
  [[nodiscard]] HashSpeeds in_waves(std::size_t waves) const;
  /// A chunk of a stream takes as long as its longest message. With one of more bytes than this, it holds up the link,
  /// or the host is faster.
  [[nodiscard]] std::size_t longest_to_stream(std::size_t chunk_size) const;
};

}  // namespace portakern::detail
