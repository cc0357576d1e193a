#include "lib/aes/gcm_parts.hpp"

#include <limits>

#include <fmt/format.h>

namespace portakern::detail {

void check_gcm_iv(std::span<const std::uint8_t> iv) {
  if (iv.empty()) throw BadArgument("the IV is empty; GCM takes one byte or more, best 12 (24 hex digits)");
}

void check_gcm_tag_size(std::size_t size) {
  if (size < 12 || size > 16) throw BadArgument(fmt::format("the tag has {} bytes; GCM takes 12 to 16", size));
}

void check_gcm_size(std::uint64_t size) {
  if (size > max_gcm_size) {
    throw LimitExceeded(
        fmt::format("the message reaches {} bytes, but GCM allows {} under one IV; split it", size, max_gcm_size));
  }
}

void check_gcm_counts(std::size_t messages, std::size_t statuses) {
  if (messages > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitExceeded(fmt::format("the batch has {} messages; give fewer than 2^32 at a time", messages));
  }
  if (statuses != 0 && statuses != messages) {
    throw BadArgument(
        fmt::format("there are {} statuses for {} messages; give one for each, or none", statuses, messages));
  }
}

void refuse_gcm_message(GcmStatus status, std::size_t message, std::size_t count) {
  if (status == GcmStatus::bad_message) {
    throw BadArgument(fmt::format(
        "message {} has a part outside its bytes, an empty IV, the IV of its neighbour, too long a text, an output "
        "that overlaps its input in part, or a tag within its text",
        message));
  }
  throw AuthenticationFailed(
      fmt::format("wrong tag{}: the key, the IV or the associated data is wrong, or the ciphertext is damaged or cut",
                  count > 1 ? fmt::format(" in message {}", message) : ""));
}

}  // namespace portakern::detail
