// The largest sizes, for a GPU with 80 GB. They run only when asked for: portakern-tests "[huge]".

#include <algorithm>
#include <cstring>

#include <portakern/portakern.hpp>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gmp.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

bool all_are(const View<const std::uint32_t>& limbs, std::uint32_t value) {
  const auto piece = device().allocate_pinned<std::uint32_t>(1 << 24);
  const Limbs expected(piece.size(), value);
  for (std::size_t first = 0; first < limbs.size(); first += piece.size()) {
    const auto part = std::span(piece).first(std::min(piece.size(), limbs.size() - first));
    device().copy(limbs.subview(first, part.size()), part);
    if (!std::equal(part.data(), part.data() + part.size(), expected.data())) return false;
  }
  return true;
}

TEST_CASE("transfers, copies and zeroing are right on 5 GiB", "[.][huge]") {
  constexpr std::size_t size = std::size_t{5} << 30;
  const Bytes pattern = Random(4).bytes((1 << 24) + 1);  // So that an offset that wraps at 2^32 shows.
  const auto pinned = device().allocate_pinned<std::uint8_t>(size);
  const auto for_each_repeat = [&](const auto& use) {
    for (std::size_t at = 0; at < size; at += pattern.size()) use(&pinned[at], std::min(pattern.size(), size - at));
  };
  for_each_repeat([&](std::uint8_t* bytes, std::size_t count) { std::memcpy(bytes, pattern.data(), count); });
  const auto original = device().upload(std::span(pinned));
  const auto twin = device().allocate<std::uint8_t>(size + 1).subview(1);
  device().copy(original, twin);

  device().zero(original);
  device().copy(original, pinned);
  const Bytes zeros(pattern.size());
  for_each_repeat(
      [&](std::uint8_t* bytes, std::size_t count) { REQUIRE(std::memcmp(bytes, zeros.data(), count) == 0); });
  device().copy(twin, pinned);
  for_each_repeat(
      [&](std::uint8_t* bytes, std::size_t count) { REQUIRE(std::memcmp(bytes, pattern.data(), count) == 0); });
}

TEST_CASE("BLAKE3 is right on a message of 5 GiB", "[.][huge]") {
  const Bytes pattern = Random(5).bytes((1 << 24) + 1);
  const auto on_device = device().upload(pattern);
  const auto bytes = device().allocate<std::uint8_t>(320 * pattern.size());
  const HashFunction function = HashFunction::blake3();
  Hasher on_host(function);
  for (std::size_t at = 0; at < bytes.size(); at += pattern.size()) {
    device().copy(on_device, bytes.subview(at, pattern.size()));
    on_host.update(pattern);
  }
  CHECK(Hasher(function).update(device(), bytes).finish() == on_host.finish());
  const auto digest = device().allocate<std::uint8_t>(32);
  const auto offsets = device().upload(std::array<std::uint64_t, 2>{0, bytes.size()});
  for (const Messages& message : {Messages::records(bytes, 1, bytes.size()), Messages::column(bytes, offsets)}) {
    device().zero(digest);
    hash(device(), function, message, digest).check();
    CHECK(device().download(digest) == on_host.finish());
  }
}

TEST_CASE("a product of 2^30 by 2^30 bits equals GMP's", "[.][huge][gmp]") {
  const mpz_class a = mpz_of(Random(1).limbs(1 << 25));
  const mpz_class b = mpz_of(Random(2).limbs(1 << 25));
  CHECK(equals(integer_of(a) * integer_of(b), a * b));
}

TEST_CASE("all-ones squares are exact at the longest transform, at 2^33 bits and at the largest size", "[.][huge]") {
  const std::size_t count = std::size_t{1} << GENERATE(27, 28, 29);
  const Integer ones = (Integer(device(), 1) << 32 * count) - 1;
  const auto square = (ones * ones).limbs();
  REQUIRE(square.size() == 2 * count);
  CHECK((all_are(square.first(1), 1) && all_are(square.subview(1, count - 1), 0)));
  CHECK((all_are(square.subview(count, 1), ~1U) && all_are(square.subview(count + 1), ~0U)));
}

// The square of n nines is n - 1 nines, an eight, n - 1 zeros and a one.
TEST_CASE("division, roots and decimal text are right just below 2^34 bits", "[.][huge]") {
  constexpr std::size_t digits = 2'500'000'000;
  const Integer nines = pow(Integer(device(), 10), digits) - 1;
  const Integer square = nines * nines;
  {
    const auto [quotient, remainder] = divide(square + 5, nines);
    CHECK((quotient == nines && remainder == 5));
  }
  CHECK((sqrt(square) == nines && sqrt(square - 1) == nines - 1));
  const std::string text = square.to_string();
  REQUIRE(text.size() == 2 * digits);
  CHECK(text.find_first_not_of('9') == digits - 1);
  CHECK(text.find_first_not_of('0', digits) == 2 * digits - 1);
  CHECK((text[digits - 1] == '8' && text.back() == '1'));
  CHECK((Integer(device(), text) == square));
}

TEST_CASE("AES is right on a buffer of 5 GiB", "[.][huge]") {
  constexpr std::size_t size = std::size_t{5} << 30;
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  const Bytes key = Random(3).bytes(32);
  const Aes aes(device(), key, timing);
  const auto text = device().allocate<std::uint8_t>(size);
  const auto end = [&] { return device().download(text.subview(size - 4096)); };
  device().zero(text);
  aes.ctr(Bytes(16), text, text);
  const Bytes keystream = openssl_encrypt("ctr", key, from_hex("00000000000000000000000013ffff00"), Bytes(4096));
  CHECK(end() == keystream);
  aes.encrypt_ecb(text, text);
  CHECK(end() == openssl_encrypt("ecb", key, {}, keystream));
  aes.decrypt_ecb(text, text);
  const Bytes link = device().download(text.subview(size - 4112, 16));
  aes.decrypt_cbc(Bytes(16), text, text);
  CHECK(openssl_encrypt("cbc", key, link, end()) == keystream);

  device().zero(text);
  const AesXts xts(device(), key, timing);
  xts.encrypt({4096}, text, text);
  CHECK(end() == openssl_encrypt_xts(key, {4096, size / 4096 - 1}, Bytes(4096)));
  xts.decrypt({4096}, text, text);

  const auto tag = device().allocate<std::uint8_t>(16);
  encrypt_gcm(aes, Bytes(12), {}, text, text, tag);  // The tag vouches for every byte that XTS gave back.
  static const Bytes expected = openssl_gcm_tag_of_zeros(key, Bytes(12), size);
  CHECK(device().download(tag) == expected);
  decrypt_gcm(aes, Bytes(12), {}, text, tag, text).check();
  CHECK(end() == Bytes(4096));
}

TEST_CASE("pi to 10^8 decimals in 2 GB, and to 10^9 in 20 GB, ends as published", "[.][huge]") {
  Rig rig;
  rig.settings.memory_limit = 2'000'000'000;
  const std::string shorter = pi(rig.open(), 100'000'000);
  CHECK(shorter.substr(shorter.size() - 20) == "14970581120187751592");
  rig.settings.memory_limit = 20'000'000'000;
  const std::string longer = pi(rig.open(), 1'000'000'000);
  CHECK(longer.substr(longer.size() - 20) == "15171395115275045519");
  CHECK(longer.starts_with(shorter));
}

}  // namespace
}  // namespace portakern::test
