#include <portakern/aes.hpp>

#include <algorithm>

#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

void check_ecb(std::size_t key_size, std::size_t blocks, std::size_t in_offset, std::size_t out_offset) {
  CAPTURE(key_size, blocks, in_offset, out_offset);
  Random random(key_size + blocks + in_offset);
  const Bytes key = random.bytes(key_size);
  const Bytes plain = random.bytes(16 * blocks);
  const Aes aes(device(), key);
  const Guarded in(plain, in_offset);
  const Guarded out(Bytes(plain.size()), out_offset);
  aes.encrypt_ecb(in.view(), out.view());
  CHECK((out.content() == openssl_encrypt_ecb(key, plain, false)));
  aes.decrypt_ecb(out.view(), out.view());
  CHECK((out.content() == plain));
}

Bytes through_stream(EcbStream& stream, const Bytes& message, Random& random) {
  Bytes result(message.size() + 32);
  std::size_t written = 0;
  for (std::span<const std::uint8_t> rest = message; !rest.empty();) {
    const auto piece = rest.first(std::min(rest.size(), random.below(40)));
    Bytes out(piece.size() + 16);
    const std::size_t count = stream.update(piece, out);
    std::copy_n(out.begin(), count, &result[written]);
    written += count;
    rest = rest.subspan(piece.size());
  }
  result.resize(written + stream.finish(std::span(result).subspan(written)));
  return result;
}

TEST_CASE("ECB works on a few blocks", "[tiny]") {
  check_ecb(16, 3, 1, 4);
  check_ecb(24, 0, 0, 0);
}

TEST_CASE("ECB equals OpenSSL for every key size, at any length and alignment") {
  for (const std::size_t key_size : {16U, 24U, 32U}) {
    for (const std::size_t blocks : {1U, 2U, 255U, 256U, 257U, 8193U, 200'001U}) check_ecb(key_size, blocks, 0, 0);
    for (std::size_t offset = 0; offset < 16; ++offset) check_ecb(key_size, 300, offset, offset * 7 % 16);
  }
}

TEST_CASE("ECB on host spans equals OpenSSL across chunks") {
  const Bytes key = Random(1).bytes(16);
  const Bytes plain = Random(2).bytes((41 << 20) + 16);
  Bytes text(plain.size());
  const Aes aes(device(), key);
  aes.encrypt_ecb(plain, text);
  CHECK((text == openssl_encrypt_ecb(key, plain, false)));
  aes.decrypt_ecb(text, text);
  CHECK((text == plain));
}

TEST_CASE("NIST's ECB files pass", "[vectors]") {
  if (!have_vectors()) return;
  std::size_t count = 0;
  for (const char* kind : {"GFSbox", "KeySbox", "VarKey", "VarTxt", "MMT"}) {
    for (const int bits : {128, 192, 256}) {
      for (const Record& record : read_records(fmt::format("aes/ECB{}{}.rsp", kind, bits))) {
        const Aes aes(device(), from_hex(record.at("KEY")));
        const bool encrypt = record.contains("ENCRYPT");
        Bytes text = from_hex(record.at(encrypt ? "PLAINTEXT" : "CIPHERTEXT"));
        encrypt ? aes.encrypt_ecb(text, text) : aes.decrypt_ecb(text, text);
        REQUIRE(hex_of(text) == record.at(encrypt ? "CIPHERTEXT" : "PLAINTEXT"));
        ++count;
      }
    }
  }
  CHECK(count == 2138);
}

TEST_CASE("a stream equals OpenSSL however its message is cut up") {
  Random random(3);
  const Bytes key = random.bytes(16);
  const bool pad = GENERATE(true, false);
  EcbStream encryptor(Aes(device(), key), Direction::encrypt, pad ? Padding::pkcs7 : Padding::none);
  EcbStream decryptor(Aes(device(), key), Direction::decrypt, pad ? Padding::pkcs7 : Padding::none);
  for (std::size_t size = 0; size < 100; size += pad ? 1 : 16) {
    const Bytes plain = random.bytes(size);
    const Bytes cipher = openssl_encrypt_ecb(key, plain, pad);
    CHECK(through_stream(encryptor, plain, random) == cipher);
    CHECK(through_stream(decryptor, cipher, random) == plain);
  }
}

TEST_CASE("bad padding and a cut ciphertext are refused") {
  Random random(4);
  const Bytes key = random.bytes(16);
  EcbStream stream(Aes(device(), key), Direction::decrypt);
  for (const char* end : {"00", "11", "0102", "020303", "0f101010101010101010101010101010"}) {
    const Bytes block = from_hex(std::string(32 - std::string_view(end).size(), '1') + end);
    CHECK_REFUSED(AuthenticationFailed, through_stream(stream, openssl_encrypt_ecb(key, block, false), random),
                  "bad padding");
  }
  CHECK_REFUSED(AuthenticationFailed, through_stream(stream, Bytes(31), random), "ends 15 bytes into");
  CHECK_REFUSED(AuthenticationFailed, through_stream(stream, {}, random), "empty");
}

TEST_CASE("AES refuses a wrong key length, part of a block, unequal sizes and a partial overlap") {
  for (const std::size_t size : {0U, 15U, 17U, 20U, 64U})
    CHECK_REFUSED(BadArgument, Aes(device(), Bytes(size)), "16, 24 or 32");
  const Aes aes(device(), Bytes(16));
  const auto buffer = device().allocate<std::uint8_t>(64);
  Bytes text(17);
  CHECK_REFUSED(BadArgument, aes.encrypt_ecb(text, text), "17 bytes");
  CHECK_REFUSED(BadArgument, aes.decrypt_ecb(buffer.first(17), buffer.first(17)), "17 bytes");
  CHECK_REFUSED(BadArgument, aes.encrypt_ecb(buffer.first(16), buffer.subview(32)), "must be equal");
  CHECK_REFUSED(BadArgument, aes.encrypt_ecb(buffer.first(32), buffer.subview(16, 32)), "overlaps");
  CHECK_REFUSED(BadArgument, EcbStream(aes, Direction::encrypt).update(Bytes(2), text), "needs 18");
}

}  // namespace
}  // namespace portakern::test
