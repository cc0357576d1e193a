#pragma once

// The header of a file that `encrypt` writes. docs/encryption.md has its format.

#include <array>
#include <cstdint>
#include <span>

#include "tools/common/input.hpp"

namespace portakern::tools {

enum class SecretKind : std::uint8_t { key = 1, passphrase = 2 };

/// Byte for byte as it is stored. A key's cost and salt are zeros.
struct FileHeader {
  std::array<char, 10> magic{"portakern"};
  std::uint8_t version = 1;
  SecretKind kind = SecretKind::key;
  std::uint8_t log_n = 0;  ///< scrypt's N is two to this.
  std::uint8_t r = 0;
  std::uint8_t p = 0;
  std::uint8_t unused = 0;
  std::array<std::uint8_t, 16> salt{};

  /// A new one, with a fresh salt for a passphrase.
  [[nodiscard]] static FileHeader make(SecretKind kind);
  /// Another format, a later version or too high a cost is a BadArgument or a LimitExceeded, and a header that is cut
  /// or makes no sense an AuthenticationFailed.
  [[nodiscard]] static FileHeader read(Input& input);

  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(this), sizeof(*this)};
  }
};

bool starts_as_our_file(std::span<const std::uint8_t> start);

/// Throws BadArgument if `openssl enc` made the input that starts so from a password.
void refuse_openssl_password_file(const Input& input, std::span<const std::uint8_t> start);

}  // namespace portakern::tools
