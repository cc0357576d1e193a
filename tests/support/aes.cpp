#include "tests/support/aes.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>

namespace portakern::test {
namespace {

void require(bool done) {
  if (!done) throw std::runtime_error("OpenSSL failed");
}

class Encryption {
 public:
  Encryption(std::string_view mode, std::size_t key_size) {
    const EVP_CIPHER* const cipher = EVP_get_cipherbyname(fmt::format("aes-{}-{}", 8 * key_size, mode).c_str());
    require(EVP_EncryptInit_ex(context(), cipher, nullptr, nullptr, nullptr) == 1);
  }

  [[nodiscard]] EVP_CIPHER_CTX* context() const { return context_.get(); }

  [[nodiscard]] Bytes run(const Bytes& key, const Bytes& iv, const Bytes& aad, std::span<const std::uint8_t> plain,
                          bool pad) const {
    Bytes out(plain.size() + 16);
    int body = 0;
    int tail = 0;
    require(EVP_EncryptInit_ex(context(), nullptr, nullptr, key.data(), iv.data()) == 1);
    require(EVP_CIPHER_CTX_set_padding(context(), pad ? 1 : 0) == 1);
    if (!aad.empty())
      require(EVP_EncryptUpdate(context(), nullptr, &tail, aad.data(), static_cast<int>(aad.size())) == 1);
    require(EVP_EncryptUpdate(context(), out.data(), &body, plain.data(), static_cast<int>(plain.size())) == 1);
    require(EVP_EncryptFinal_ex(context(), out.data() + body, &tail) == 1);
    out.resize(static_cast<std::size_t>(body) + static_cast<std::size_t>(tail));
    return out;
  }

 private:
  std::shared_ptr<EVP_CIPHER_CTX> context_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
};

}  // namespace

Bytes openssl_encrypt(std::string_view mode, const Bytes& key, const Bytes& iv, const Bytes& plain, bool pad) {
  return Encryption(mode, key.size()).run(key, iv, {}, plain, pad);
}

Bytes openssl_encrypt_xts(const Bytes& key, const Sectors& sectors, const Bytes& plain) {
  const Encryption encryption("xts", key.size() / 2);
  Bytes out;
  for (std::uint64_t number = sectors.first; out.size() < plain.size(); number += sectors.step) {
    Bytes tweak(16);
    std::memcpy(tweak.data(), &number, sizeof(number));
    const auto sector = std::span(plain).subspan(out.size(), std::min(sectors.size, plain.size() - out.size()));
    const Bytes encrypted = encryption.run(key, tweak, {}, sector, false);
    out.insert(out.end(), encrypted.begin(), encrypted.end());
  }
  return out;
}

Sealed openssl_encrypt_gcm(const Bytes& key, const Bytes& iv, const Bytes& aad, const Bytes& plain,
                           std::size_t tag_size) {
  const Encryption encryption("gcm", key.size());
  require(EVP_CIPHER_CTX_ctrl(encryption.context(), EVP_CTRL_GCM_SET_IVLEN, static_cast<int>(iv.size()), nullptr) == 1);
  Sealed sealed{encryption.run(key, iv, aad, plain, false), Bytes(tag_size)};
  require(EVP_CIPHER_CTX_ctrl(encryption.context(), EVP_CTRL_GCM_GET_TAG, static_cast<int>(tag_size),
                              sealed.tag.data()) == 1);
  return sealed;
}

Bytes openssl_seal_stream(const Bytes& key, const Bytes& aad, const Bytes& start, const Bytes& plain) {
  Bytes sealed(&start.at(0), &start.at(40));
  sealed.at(0) = 40;
  const std::unique_ptr<EVP_PKEY_CTX, void (*)(EVP_PKEY_CTX*)> hkdf(EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nullptr),
                                                                    EVP_PKEY_CTX_free);
  Bytes derived(32);
  std::size_t derived_size = derived.size();
  EVP_PKEY_derive_init(hkdf.get());
  EVP_PKEY_CTX_set_hkdf_md(hkdf.get(), EVP_sha256());
  EVP_PKEY_CTX_set1_hkdf_key(hkdf.get(), key.data(), static_cast<int>(key.size()));
  EVP_PKEY_CTX_set1_hkdf_salt(hkdf.get(), &start[1], 32);
  if (!aad.empty()) EVP_PKEY_CTX_add1_hkdf_info(hkdf.get(), aad.data(), static_cast<int>(aad.size()));
  EVP_PKEY_derive(hkdf.get(), derived.data(), &derived_size);

  std::span<const std::uint8_t> rest = plain;
  for (std::uint8_t segment = 0; segment == 0 || !rest.empty(); ++segment) {
    const auto text = rest.first(std::min<std::size_t>(rest.size(), (1 << 20) - 16 - (segment == 0 ? 40 : 0)));
    rest = rest.subspan(text.size());
    Bytes iv(12);
    std::copy_n(&start[33], 7, iv.begin());
    iv[10] = segment;
    iv[11] = rest.empty() ? 1 : 0;
    const Sealed part = openssl_encrypt_gcm(derived, iv, {}, {text.begin(), text.end()});
    for (const Bytes& bytes : {part.text, part.tag}) sealed.insert(sealed.end(), bytes.begin(), bytes.end());
  }
  return sealed;
}

Bytes openssl_gcm_tag_of_zeros(const Bytes& key, const Bytes& iv, std::size_t size) {
  const Encryption encryption("gcm", key.size());
  require(EVP_EncryptInit_ex(encryption.context(), nullptr, nullptr, key.data(), iv.data()) == 1);
  const Bytes zeros(1 << 20);
  Bytes out(zeros.size());
  int count = 0;
  for (std::size_t at = 0; at < size; at += zeros.size())
    require(EVP_EncryptUpdate(encryption.context(), out.data(), &count, zeros.data(), 1 << 20) == 1);
  require(EVP_EncryptFinal_ex(encryption.context(), out.data(), &count) == 1);
  Bytes tag(16);
  require(EVP_CIPHER_CTX_ctrl(encryption.context(), EVP_CTRL_GCM_GET_TAG, 16, tag.data()) == 1);
  return tag;
}

}  // namespace portakern::test
