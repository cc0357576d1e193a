#pragma once

#include <portakern/aes.hpp>

#include "tests/support/fixtures.hpp"

namespace portakern::test {

/// OpenSSL's ciphertext in "ecb", "cbc" or "ctr".
Bytes openssl_encrypt(std::string_view mode, const Bytes& key, const Bytes& iv, const Bytes& plain, bool pad = false);
Bytes openssl_encrypt_xts(const Bytes& key, const Sectors& sectors, const Bytes& plain);

struct Sealed {
  Bytes text;
  Bytes tag;
};
Sealed openssl_encrypt_gcm(const Bytes& key, const Bytes& iv, const Bytes& aad, const Bytes& plain,
                           std::size_t tag_size = 16);

/// Tink's AES256_GCM_HKDF_1MB, from its specification, with the 40-byte header that `start` has.
Bytes openssl_seal_stream(const Bytes& key, const Bytes& aad, const Bytes& start, const Bytes& plain);

/// Of a message that is a whole number of mebibytes.
Bytes openssl_gcm_tag_of_zeros(const Bytes& key, const Bytes& iv, std::size_t size);

}  // namespace portakern::test
