#pragma once

// Columns of values under AES-GCM. A sealed value is a 12-byte IV, the ciphertext and a 16-byte tag.
//
// Each call draws a first IV of 96 bits from the system's generator, and counts up from it. Under one key, keep the
// count of calls times the count of all their values below 2^64: an IV then repeats with a chance below 2^-32.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <variant>

#include <portakern/aes_gcm.hpp>
#include <portakern/messages.hpp>

namespace portakern {

/// How much longer a value is when it is sealed.
inline constexpr std::size_t sealed_value_overhead = 28;

/// Where a call writes a column. The values stand side by side from bytes[0] on, and a null has no bytes. So the
/// input's validity bits serve the output too.
class ColumnOutput {
 public:
  /// `offsets` has one more place than there are values.
  template <detail::Offset Offset>
  ColumnOutput(const View<std::uint8_t>& bytes, const View<Offset>& offsets)
      : parts_{bytes, offsets.template as<std::uint8_t>(), sizeof(Offset), std::numeric_limits<Offset>::max()} {}
  /// Records without nulls need no offsets: they turn into records.
  explicit ColumnOutput(const View<std::uint8_t>& bytes) : parts_{bytes} {}

  /// For the library's own use.
  template <class Bytes>
  struct Parts {
    Bytes bytes;
    Bytes offsets{};
    std::size_t offset_size = 0;
    std::uint64_t greatest_offset = std::numeric_limits<std::uint64_t>::max();
  };
  [[nodiscard]] const auto& parts() const { return parts_; }

 private:
  Parts<View<std::uint8_t>> parts_;
};

/// The same in host memory.
class HostColumnOutput {
 public:
  template <std::ranges::contiguous_range Offsets, detail::Offset Offset = std::ranges::range_value_t<Offsets>>
  requires std::ranges::borrowed_range<Offsets> HostColumnOutput(std::span<std::uint8_t> bytes, Offsets&& offsets)
      : parts_{
            bytes,
            {reinterpret_cast<std::uint8_t*>(std::ranges::data(offsets)), std::ranges::size(offsets) * sizeof(Offset)},
            sizeof(Offset),
            std::numeric_limits<Offset>::max()} {}
  explicit HostColumnOutput(std::span<std::uint8_t> bytes) : parts_{bytes} {}

  /// For the library's own use.
  [[nodiscard]] const auto& parts() const { return parts_; }

 private:
  ColumnOutput::Parts<std::span<std::uint8_t>> parts_;
};

/// Associated data: bytes that all values share, or a message for each value, where a null counts as empty.
using ColumnAad = std::variant<std::span<const std::uint8_t>, Messages>;
using HostColumnAad = std::variant<std::span<const std::uint8_t>, HostMessages>;

/// The bytes that the output needs. For Messages it is a bound, found without a look at the device's offsets.
[[nodiscard]] std::size_t sealed_size(const Messages& values);
[[nodiscard]] std::size_t sealed_size(const HostMessages& values);
[[nodiscard]] std::size_t opened_size(const Messages& sealed);
[[nodiscard]] std::size_t opened_size(const HostMessages& sealed);

/// Each call writes all the offsets, and `statuses` if that is not empty. What it writes lies apart from all else.
///
/// A null is `done`. A value with a wrong tag gets zeros, and one that is too short to have a tag gets no bytes: both
/// are `wrong_tag`. On the device, a value with bad offsets or with no room in the output is a `bad_message`, and is
/// skipped. In host memory those are a BadArgument, before anything is written.
///
/// The first value that is not done is an error too: from the verdict's check(), or from a call on host spans without
/// `statuses`.
///
/// To learn whether it has long values, a call on the device may wait, unless each column that it gets has a `longest`
/// that is less than all its bytes.
Verdict seal_column(const Aes& aes, const ColumnAad& aad, const Messages& values, const ColumnOutput& sealed,
                    const View<GcmStatus>& statuses = {});
void seal_column(const Aes& aes, const HostColumnAad& aad, const HostMessages& values, const HostColumnOutput& sealed,
                 std::span<GcmStatus> statuses = {});
Verdict open_column(const Aes& aes, const ColumnAad& aad, const Messages& sealed, const ColumnOutput& values,
                    const View<GcmStatus>& statuses = {});
void open_column(const Aes& aes, const HostColumnAad& aad, const HostMessages& sealed, const HostColumnOutput& values,
                 std::span<GcmStatus> statuses = {});

}  // namespace portakern
