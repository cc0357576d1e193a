#pragma once

#include <cstdint>
#include <span>

#include <portakern/aes_gcm.hpp>

#include "lib/aes/key.hpp"

namespace portakern::detail {

/// The bytes that a batch's messages point into.
struct GcmBytes {
  View<const std::uint8_t> ivs{};
  View<const std::uint8_t> aad{};
  View<const std::uint8_t> in{};
  View<std::uint8_t> out{};
  View<std::uint8_t> tags{};  ///< Encryption has these, and decryption the next.
  View<const std::uint8_t> given_tags{};
};

/// The device's state of a batch, and the launches that move it on. A stream is a batch of one, planned piece by piece.
class GcmRun {
 public:
  GcmRun(const Program& program, const AesKey& key, std::size_t count);
  GcmRun(const AesKey& key, std::size_t count);

  /// Judges the messages, and hashes their IVs and associated data.
  void start(const View<const GcmMessage>& messages, const GcmBytes& bytes, std::size_t tag_size);
  /// Takes a stream's next piece. `out` is empty if it is only to be hashed.
  void continue_with(std::uint64_t position, const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  /// Takes a stream's whole sizes, and its tag.
  void end_with(std::uint64_t size, std::uint64_t aad_size, const GcmBytes& tag);

  /// Encryption hashes the output after crypt(), and decryption the input before it.
  void crypt() const;
  void hash_text(Direction direction) const;
  /// Writes the tags, or compares them.
  Verdict finish(Direction direction) const;

  /// All the steps after start().
  Verdict complete(Direction direction) const;

  [[nodiscard]] View<const GcmStatus> statuses() const { return statuses_.as<GcmStatus>(); }

 private:
  void plan(const View<const GcmMessage>& messages, const GcmBytes& bytes);
  void hash(std::uint32_t pass, std::size_t field, const View<const std::uint8_t>& bytes) const;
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
  Secret state_;  // For each message: its first counter, that encrypted, and its sums.
  View<std::uint8_t> counters_;
  View<std::uint8_t> masks_;
  View<std::uint32_t> sums_;
};

/// Each throws what a caller's wrong size deserves.
void check_gcm_iv(std::span<const std::uint8_t> iv);
void check_gcm_tag_size(std::size_t size);
void check_gcm_size(std::uint64_t size);
void check_gcm_counts(std::size_t messages, std::size_t statuses);

/// Throws for a message that was not done.
[[noreturn]] void refuse_gcm_message(GcmStatus status, std::size_t message, std::size_t count);

}  // namespace portakern::detail
