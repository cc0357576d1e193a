#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <portakern/hash.hpp>

namespace portakern::tools {

/// Gathers short messages for one batch. A message is what is added to `bytes` before end_message().
class Column {
 public:
  std::vector<std::uint8_t> bytes;

  void end_message() { offsets_.push_back(bytes.size()); }
  /// What has been added since.
  [[nodiscard]] std::span<const std::uint8_t> open_message() const { return std::span(bytes).subspan(offsets_.back()); }

  [[nodiscard]] std::size_t count() const { return offsets_.size() - 1; }
  [[nodiscard]] bool is_full(std::size_t digest_size) const {
    return bytes.size() + count() * digest_size >= most_bytes || count() >= most_messages;
  }

  /// Replaces `digests` by those of the ended messages, and empties the column. With no device, this thread hashes.
  void take_digests(const Device* device, const HashFunction& function, std::vector<std::uint8_t>& digests) {
    const std::size_t size = function.digest_size();
    digests.resize(count() * size);
    if (device != nullptr && count() > 0) hash(*device, function, HostMessages::column(bytes, offsets_), digests);
    for (std::size_t i = 0; device == nullptr && i < count(); ++i) {
      const auto message = std::span(bytes).subspan(offsets_[i], offsets_[i + 1] - offsets_[i]);
      std::ranges::copy(Hasher(function).update(message).finish(), &digests[i * size]);
    }
    bytes.clear();
    offsets_.resize(1);
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{16} << 20;
  static constexpr std::size_t most_messages = 1 << 17;

  std::vector<std::uint64_t> offsets_{0};
};

}  // namespace portakern::tools
