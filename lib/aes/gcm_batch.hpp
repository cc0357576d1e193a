#pragma once

#include <limits>

#include "lib/aes/gcm_parts.hpp"
#include "lib/aes/key.hpp"

namespace portakern::detail {

/// What the host knows of the bytes of text and associated data in a batch's messages.
struct GcmSizes {
  std::size_t mean = 0;
  /// A bound, if every IV has 12 bytes and no associated data lies in an output. It may save most of the launches.
  std::size_t longest = std::numeric_limits<std::size_t>::max();
  bool are_packed = false;  ///< As in a column, where few texts start at a multiple of 16 bytes.
};

/// Queues a batch that is not empty, and whose views have been checked. With a bound on the sizes, a record that has no
/// IV may get no status.
void queue_gcm_batch(const AesKey& key, Direction direction, const View<const GcmMessage>& messages,
                     const GcmBytes& bytes, std::size_t tag_size, const GcmSizes& sizes, const GcmReport& report);

}  // namespace portakern::detail
