#pragma once

#include <cstdint>

#include <portakern/aes_gcm.hpp>

#include "lib/aes/gcm_parts.hpp"
#include "lib/aes/key.hpp"

namespace portakern::detail {

/// The device's state of a batch, and the launches that move it on. A stream is a batch of one, planned piece by piece.
/// Messages of fewer than `short_limit` bytes are left to lib/aes/gcm_short.hpp.
class GcmRun {
 public:
  GcmRun(const Program& program, const AesKey& key, Direction direction, const GcmReport& report,
         std::uint32_t short_limit = 0);
  GcmRun(const AesKey& key, Direction direction, const GcmReport& report, std::uint32_t short_limit = 0);

  /// Judges the messages, and hashes their IVs and associated data.
  void start(const View<const GcmMessage>& messages, const GcmBytes& bytes, std::size_t tag_size);
  /// Takes a stream's next piece. `out` is empty if it is only to be hashed.
  void continue_with(std::uint64_t position, const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  /// Takes a stream's whole sizes, and its tag.
  void end_with(std::uint64_t size, std::uint64_t aad_size, const GcmBytes& tag);

  /// Encryption hashes the output after crypt(), and decryption the input before it.
  void crypt() const;
  void hash_text() const;
  /// Writes the tags, or compares them.
  void finish() const;

  /// All the steps after start().
  void complete() const;

 private:
  void plan(const View<const GcmMessage>& messages, const GcmBytes& bytes);
  void hash(std::uint32_t pass, std::size_t field, const View<const std::uint8_t>& bytes, std::size_t most_bytes) const;
  [[nodiscard]] Grid grid_for(std::size_t bytes) const;
  [[nodiscard]] std::uint64_t teams_in(const Grid& grid) const;

  Program program_;
  const AesKey& key_;
  core::GcmPlan plan_{};
  GcmBytes bytes_;
  View<const std::uint64_t> records_;
  View<const std::uint8_t> powers_;
  View<std::uint64_t> starts_;
  View<std::uint8_t> statuses_;
  View<std::uint32_t> verdict_;
  View<std::uint8_t> counters_;  // For each message: its first counter, that encrypted, and its sums.
  View<std::uint8_t> masks_;
  View<std::uint32_t> sums_;
};

}  // namespace portakern::detail
