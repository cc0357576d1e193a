#pragma once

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
  void drop_open_message() { bytes.resize(offsets_.back()); }

  [[nodiscard]] bool is_full() const { return bytes.size() >= most_bytes || offsets_.size() > most_messages; }

  /// The digests of the ended messages, which leave the column.
  std::vector<std::uint8_t> take_digests(const Device& device, const HashFunction& function) {
    auto digests = hash(device, function, HostMessages::column(bytes, offsets_));
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(offsets_.back()));
    offsets_ = {0};
    return digests;
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{16} << 20;
  static constexpr std::size_t most_messages = 1 << 17;

  std::vector<std::uint64_t> offsets_{0};
};

}  // namespace portakern::tools
