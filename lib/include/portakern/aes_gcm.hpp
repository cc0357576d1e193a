#pragma once

// AES-GCM, after SP 800-38D. An IV has one byte or more, best 12, and is never used twice under one key. A tag has 12
// to 16 bytes. A message of more than max_gcm_size bytes is a LimitExceeded, or in a batch on the device a bad item.
// Decryption checks the tag first: the output of a message with a wrong tag is zeros, and never was anything else.
// A tag overlaps no text that the call writes, and in encryption no text at all.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <portakern/aes.hpp>
#include <portakern/verdict.hpp>

namespace portakern {

namespace detail {
class GcmStream;
}

inline constexpr std::uint64_t max_gcm_size = (std::uint64_t{1} << 36) - 32;

/// One message. A wrong tag is an AuthenticationFailed: from the call on host spans, or from the verdict's check().
void encrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 const View<const std::uint8_t>& in, const View<std::uint8_t>& out, const View<std::uint8_t>& tag);
void encrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 std::span<const std::uint8_t> in, std::span<std::uint8_t> out, std::span<std::uint8_t> tag);
Verdict decrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                    const View<const std::uint8_t>& in, const View<const std::uint8_t>& tag,
                    const View<std::uint8_t>& out);
void decrypt_gcm(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad,
                 std::span<const std::uint8_t> in, std::span<const std::uint8_t> tag, std::span<std::uint8_t> out);

/// Where the parts of one message of a batch lie: each offset is in the batch's bytes of the same name.
struct GcmMessage {
  std::uint64_t in = 0;
  std::uint64_t out = 0;
  std::uint64_t size = 0;
  std::uint64_t iv = 0;
  std::uint64_t iv_size = 12;
  std::uint64_t aad = 0;
  std::uint64_t aad_size = 0;
  std::uint64_t tag = 0;
};

enum class GcmStatus : std::uint8_t {
  done,
  wrong_tag,
  /// A part lies outside its bytes, the IV is empty, or the output or the tag overlaps what it may not; or, to encrypt,
  /// it has the same `iv` and `iv_size` as a neighbour. It is skipped.
  bad_message,
};

/// Fewer than 2^32 messages under one key. The IVs, the associated data and the tags may lie in the same memory as the
/// texts, as framing between them; bytes outside the outputs and the tags are left alone. What one message writes, no
/// other reads or writes: that is not checked. The lists of messages and statuses lie apart from all that is written.
///
/// Neighbours that name the same associated data have it hashed once. Launches are sized for the bytes of `ivs` and
/// `aad`, so they grow longer if the messages name those many times over in any other way.
struct GcmBatch {
  View<const GcmMessage> messages{};
  View<const std::uint8_t> ivs{};
  View<const std::uint8_t> aad{};
  std::size_t tag_size = 16;
};

struct HostGcmBatch {
  std::span<const GcmMessage> messages{};
  std::span<const std::uint8_t> ivs{};
  std::span<const std::uint8_t> aad{};
  std::size_t tag_size = 16;
};

/// `statuses` is empty, or has a place for each message. All the good messages are done. Then the first that is not is
/// a BadArgument or an AuthenticationFailed: from the verdict's check(), or from a call on host spans without
/// `statuses`.
Verdict encrypt_gcm(const Aes& aes, const GcmBatch& batch, const View<const std::uint8_t>& in,
                    const View<std::uint8_t>& out, const View<std::uint8_t>& tags,
                    const View<GcmStatus>& statuses = {});
void encrypt_gcm(const Aes& aes, const HostGcmBatch& batch, std::span<const std::uint8_t> in,
                 std::span<std::uint8_t> out, std::span<std::uint8_t> tags, std::span<GcmStatus> statuses = {});
Verdict decrypt_gcm(const Aes& aes, const GcmBatch& batch, const View<const std::uint8_t>& in,
                    const View<const std::uint8_t>& tags, const View<std::uint8_t>& out,
                    const View<GcmStatus>& statuses = {});
void decrypt_gcm(const Aes& aes, const HostGcmBatch& batch, std::span<const std::uint8_t> in,
                 std::span<const std::uint8_t> tags, std::span<std::uint8_t> out, std::span<GcmStatus> statuses = {});

/// Encrypts one message, given in pieces of any sizes. In each, `in` and `out` have the same size.
///
/// Here and in GcmDecryptor, a call whose arguments are refused changes nothing. After a fault of the device or a lack
/// of memory, the object is either as it was, or every later call is a BadArgument.
class GcmEncryptor {
 public:
  GcmEncryptor(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad = {});
  GcmEncryptor(GcmEncryptor&&) noexcept;
  GcmEncryptor& operator=(GcmEncryptor&&) noexcept;
  ~GcmEncryptor();

  void update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  void update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out);
  /// Ends the message.
  void finish(const View<std::uint8_t>& tag);
  void finish(std::span<std::uint8_t> tag);

 private:
  std::unique_ptr<detail::GcmStream> stream_;
};

/// Decrypts one message in two passes: give all its pieces to authenticate(), call verify(), and give them to update().
/// Any other order is a BadArgument.
class GcmDecryptor {
 public:
  GcmDecryptor(const Aes& aes, std::span<const std::uint8_t> iv, std::span<const std::uint8_t> aad = {});
  GcmDecryptor(GcmDecryptor&&) noexcept;
  GcmDecryptor& operator=(GcmDecryptor&&) noexcept;
  ~GcmDecryptor();

  void authenticate(const View<const std::uint8_t>& in);
  void authenticate(std::span<const std::uint8_t> in);
  /// Waits, and throws AuthenticationFailed for a wrong tag.
  void verify(std::span<const std::uint8_t> tag);

  void update(const View<const std::uint8_t>& in, const View<std::uint8_t>& out);
  void update(std::span<const std::uint8_t> in, std::span<std::uint8_t> out);
  /// Waits, and throws AuthenticationFailed if the second pass had other bytes than the first. Discard its output then.
  void finish();

 private:
  struct Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace portakern
