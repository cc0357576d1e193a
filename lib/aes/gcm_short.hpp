#pragma once

#include <cstdint>
#include <optional>

#include "lib/aes/gcm_batch.hpp"
#include "lib/aes/gcm_parts.hpp"
#include "lib/aes/key.hpp"

namespace portakern::detail {

/// The one launch that does a batch's short messages whole. What counts as short follows the batch's mean size, since
/// work-items that run side by side wait for the longest of their messages.
class ShortGcm {
 public:
  ShortGcm(const AesKey& key, Direction direction, std::size_t count, const GcmSizes& sizes);

  /// A short message has fewer bytes, and an IV of 12. Zero if the batch is better left to GcmRun.
  [[nodiscard]] std::uint32_t limit() const { return plan_.short_limit; }

  void run(const View<const GcmMessage>& messages, const GcmBytes& bytes, std::size_t tag_size,
           const GcmReport& report) const;
  /// One good and short message, which is all of `bytes`. Nothing is uploaded for it.
  void run_single(std::span<const std::uint8_t> iv, const GcmBytes& bytes, const GcmReport& report) const;

  /// The same in a given build, and for a batch if `iv` is empty.
  void launch(const Program& program, const View<const GcmMessage>& messages, std::span<const std::uint8_t> iv,
              const GcmBytes& bytes, std::size_t tag_size, const GcmReport& report) const;

 private:
  const AesKey& key_;
  core::GcmPlan plan_{};
};

}  // namespace portakern::detail
