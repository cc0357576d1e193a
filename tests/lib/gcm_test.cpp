#include <portakern/aes_gcm.hpp>

#include <algorithm>
#include <bitset>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

const Device& both() { return device_with_both_cores(); }

void check_message(Random& random, Timing timing, std::size_t size, std::size_t aad_size, const Bytes& iv,
                   Bytes key = {}) {
  CAPTURE(timing, size, aad_size, iv.size());
  if (key.empty()) key = random.bytes(16 + 8 * random.below(3));
  const Bytes aad = random.bytes(aad_size);
  const Bytes plain = random.bytes(size);
  const Sealed expected = openssl_encrypt_gcm(key, iv, aad, plain, 12 + random.below(5));
  const Aes aes(both(), key, timing);
  const Guarded in(plain, random.below(2) * random.below(16), both());
  const Guarded out(Bytes(size), random.below(2) * random.below(16), both());
  const Guarded tag(Bytes(expected.tag.size()), random.below(16), both());
  encrypt_gcm(aes, iv, aad, in.view(), out.view(), tag.view());
  CHECK((out.content() == expected.text));
  CHECK(tag.content() == expected.tag);
  decrypt_gcm(aes, iv, aad, out.view(), tag.view(), out.view()).check();
  CHECK((out.content() == plain));
}

TEST_CASE("GCM equals OpenSSL for any length of text, associated data, IV and tag") {
  Random random(2);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  for (const std::size_t size : {0U, 1U, 15U, 16U, 17U, 496U, 511U, 512U, 513U, 4097U, 70'000U, 2'200'003U}) {
    check_message(random, timing, size, 0, random.bytes(12));
    check_message(random, timing, random.below(5000), size, random.bytes(1 + random.below(128)));
  }
}

// The IV whose hash is `counter`, in the field's own arithmetic: GHASH of one block is IV H^2 + 128 H.
Bytes iv_for_counter(const Bytes& key, const Bytes& counter) {
  using Element = std::bitset<128>;
  const auto element_of = [](const Bytes& bytes) {
    Element x;
    for (std::size_t i = 0; i < 128; ++i) x[i] = (bytes[i / 8] >> (7 - i % 8) & 1) != 0;
    return x;
  };
  const auto times = [](Element a, const Element& b) {
    Element product;
    for (std::size_t i = 0; i < 128; ++i, a = a << 1 ^ Element(a[127] ? 0x87 : 0)) product ^= b[i] ? a : Element();
    return product;
  };
  Element power = element_of(openssl_encrypt("ecb", key, {}, Bytes(16)));
  Element inverse = 1;
  for (int i = 1; i < 128; ++i) inverse = times(inverse, power = times(power, power));
  const Element iv = times(times(element_of(counter), inverse) ^ Element().set(120), inverse);
  Bytes bytes(16);
  for (std::size_t i = 0; i < 128; ++i) bytes[i / 8] |= static_cast<std::uint8_t>(iv[i] ? 0x80 >> i % 8 : 0);
  return bytes;
}

TEST_CASE("GCM's counter wraps within 32 bits") {
  Random random(3);
  const Bytes key = random.bytes(16);
  const Bytes iv = iv_for_counter(key, from_hex("0123456789abcdefffffffffffffffff"));
  REQUIRE(openssl_encrypt_gcm(key, iv, {}, Bytes(16)).text ==
          openssl_encrypt("ecb", key, {}, from_hex("0123456789abcdefffffffff00000000")));
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  check_message(random, timing, 100, 0, iv, key);
  check_message(random, timing, 20'000, 0, iv_for_counter(key, from_hex("0123456789abcdeffffffffffffffe05")), key);
}

TEST_CASE("one short message is one launch, at every size and alignment") {
  Random random(10);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  for (std::size_t size = 0; size < 70; ++size) check_message(random, timing, size, size * 7 % 37, random.bytes(12));
  for (std::size_t size = 100; size < 300'000; size += size / 2)
    check_message(random, timing, size, size % 3, random.bytes(12));

  Rig rig;
  const Device on = rig.open();
  const Aes aes(on, Bytes(16), timing);
  const auto bytes = on.upload(Bytes(516));
  encrypt_gcm(aes, Bytes(12), {}, {}, {}, bytes.first(16));
  rig.launches.clear();
  encrypt_gcm(aes, Bytes(12), {}, bytes.subview(16), bytes.subview(16), bytes.first(16));
  CHECK(rig.launches.size() == 1);
}

TEST_CASE("a wrong bit anywhere releases no plaintext") {
  Random random(6);
  const Bytes key = random.bytes(16);
  const Aes aes(device(), key);
  const Bytes iv = random.bytes(12);
  const Bytes aad = random.bytes(5);
  const Sealed sealed = openssl_encrypt_gcm(key, iv, aad, random.bytes(20));
  for (std::size_t part = 0; part < 4; ++part) {
    std::vector<Bytes> parts{iv, aad, sealed.text, sealed.tag};
    for (std::uint8_t& byte : parts[part]) {
      byte ^= 4;
      Bytes out(20, 1);
      CHECK_REFUSED(AuthenticationFailed, decrypt_gcm(aes, parts[0], parts[1], parts[2], parts[3], out), "wrong tag");
      CHECK(out == Bytes(20));
      byte ^= 4;
    }
  }
}

TEST_CASE("GCM in pieces equals OpenSSL, and decrypts only what it has verified") {
  Random random(7);
  const Bytes key = random.bytes(24);
  const Aes aes(both(), key, GENERATE(Timing::fastest, Timing::constant));
  const Bytes iv = random.bytes(13);
  const Bytes aad = random.bytes(21);
  const Bytes plain = random.bytes(9000);
  const Sealed expected = openssl_encrypt_gcm(key, iv, aad, plain);
  Bytes text = plain;
  const auto in_pieces = [&](const auto& take) {
    for (std::span<std::uint8_t> rest = text; !rest.empty();) {
      const auto piece = rest.first(std::min(rest.size(), random.below(random.below(2) == 0 ? 20 : 2000)));
      const auto on_device = both().upload(piece);
      if (random.below(2) == 0) {
        take(piece);
      } else {
        take(on_device);
        both().copy(on_device, piece);
      }
      rest = rest.subspan(piece.size());
    }
  };
  GcmEncryptor encryptor(aes, iv, aad);
  in_pieces([&](const auto& piece) { encryptor.update(piece, piece); });
  Bytes tag(16);
  encryptor.finish(tag);
  CHECK((text == expected.text && tag == expected.tag));
  CHECK_REFUSED(BadArgument, encryptor.update(text, text), "has ended");

  GcmDecryptor decryptor(aes, iv, aad);
  in_pieces([&](const auto& piece) { decryptor.authenticate(piece); });
  CHECK_REFUSED(BadArgument, decryptor.update(text, text), "not at this step");
  decryptor.verify(tag);
  const bool tampered = GENERATE(false, true);
  text[5] ^= tampered ? 1 : 0;
  in_pieces([&](const auto& piece) { decryptor.update(piece, piece); });
  CHECK_REFUSED(AuthenticationFailed, decryptor.update(tag, tag), "grown");
  if (tampered) {
    CHECK_REFUSED(AuthenticationFailed, decryptor.finish(), "changed");
  } else {
    decryptor.finish();
    CHECK((text == plain));
  }
}

void check_nist_file(Timing timing, const std::string& name) {
  std::size_t count = 0;
  for (Record& record : read_records("aes/" + name + ".rsp")) {
    if (std::stoul(record["Taglen"]) < 96) continue;
    const Aes aes(both(), from_hex(record["Key"]), timing);
    const bool encrypt = contains(name, "Encrypt");
    const std::size_t size = record["CT"].size() / 2;
    const auto bytes = both().upload(
        from_hex(encrypt ? record["PT"] + std::string(record["Tag"].size(), '0') : record["CT"] + record["Tag"]));
    const auto text = bytes.first(size);
    if (encrypt) {
      encrypt_gcm(aes, from_hex(record["IV"]), from_hex(record["AAD"]), text, text, bytes.subview(size));
      REQUIRE(hex_of(both().download(bytes)) == record["CT"] + record["Tag"]);
    } else {
      const Verdict verdict =
          decrypt_gcm(aes, from_hex(record["IV"]), from_hex(record["AAD"]), text, bytes.subview(size), text);
      if (record.contains("FAIL")) {
        REQUIRE_THROWS_AS(verdict.check(), AuthenticationFailed);
        record["PT"] = std::string(2 * size, '0');
      } else {
        verdict.check();
      }
      REQUIRE(hex_of(both().download(text)) == record["PT"]);
    }
    ++count;
  }
  CHECK((count > 0 && (vector_step() > 1 || count == 5625)));
}

TEST_CASE("NIST's GCM files pass with the table core", "[vectors]") {
  if (!have_vectors()) return;
  check_nist_file(Timing::fastest,
                  GENERATE("gcmEncryptExtIV128", "gcmEncryptExtIV256", "gcmDecrypt128", "gcmDecrypt256"));
}

TEST_CASE("NIST's GCM files pass with the bitsliced core", "[vectors]") {
  if (!have_vectors()) return;
  check_nist_file(Timing::constant,
                  GENERATE("gcmEncryptExtIV128", "gcmEncryptExtIV256", "gcmDecrypt128", "gcmDecrypt256"));
}

}  // namespace
}  // namespace portakern::test
