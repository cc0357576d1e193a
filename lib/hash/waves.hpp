#pragma once

// Long messages in host memory. One chunk of a stream would hold too few of them to keep the device's lanes busy, so
// many chunks are collected on the device, as a wave, and hashed at once.

#include <span>
#include <vector>

#include "host/pipeline.hpp"
#include "lib/hash/batch.hpp"

namespace portakern::detail {

class Waves {
 public:
  /// `words` are the function's, on the device.
  Waves(const Device& device, const HashFunction& function, View<const std::uint32_t> words,
        const HostMessageReader& reader);

  /// Sorts the messages of `indices`, the longest first, and tells how many of those the host's cores should take.
  /// Reserves memory for the others.
  [[nodiscard]] std::size_t share_out(std::vector<std::size_t>& indices);
  /// For messages of `total` bytes in all. False if the device has no room for a wave.
  [[nodiscard]] bool reserve(std::size_t total);

  /// Writes the places of `digests` for messages that memory is reserved for. None is a null.
  void hash(std::span<const std::size_t> indices, Pipeline& pipeline, std::span<std::uint8_t> digests) const;

 private:
  [[nodiscard]] View<const std::uint8_t> collect(std::span<const std::size_t> indices,
                                                 const std::vector<std::uint64_t>& offsets, Pipeline& pipeline) const;

  const Device& device_;
  const HashFunction& function_;
  View<const std::uint32_t> words_;
  const HostMessageReader& reader_;
  std::size_t wave_size_;
  View<std::uint8_t> memory_;
};

}  // namespace portakern::detail
