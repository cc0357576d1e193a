// ECB, CBC, CTR and XTS, and the keys.

#include <portakern/aes_stream.hpp>

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "cl/prelude/x86.hpp"
#include "lib/aes/core.hpp"
#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

// One key and IV in one mode, with the same calls for each.
struct Cipher {
  Cipher(const Device& device, Timing timing, std::string_view mode_name, Bytes key_bytes, Bytes iv_bytes,
         const Sectors& run = {})
      : mode(mode_name), key(std::move(key_bytes)), iv(std::move(iv_bytes)), sectors(run) {
    if (mode == "xts") {
      xts.emplace(device, key, timing);
    } else {
      aes.emplace(device, key, timing);
    }
  }

  void encrypt(const auto& in, const auto& out) const {
    if (mode == "xts") return xts->encrypt(sectors, in, out);
    if (mode == "ctr") return aes->ctr(iv, in, out);
    mode == "cbc" ? aes->encrypt_cbc(iv, in, out) : aes->encrypt_ecb(in, out);
  }
  void decrypt(const auto& in, const auto& out) const {
    if (mode == "xts") return xts->decrypt(sectors, in, out);
    if (mode == "ctr") return aes->ctr(iv, in, out);
    mode == "cbc" ? aes->decrypt_cbc(iv, in, out) : aes->decrypt_ecb(in, out);
  }
  [[nodiscard]] AesStream stream(Direction direction, Padding padding) const {
    if (mode == "xts") return AesStream::xts(*xts, direction, sectors);
    if (mode == "ctr") return AesStream::ctr(*aes, iv);
    return mode == "cbc" ? AesStream::cbc(*aes, direction, iv, padding) : AesStream::ecb(*aes, direction, padding);
  }
  [[nodiscard]] Bytes expected(const Bytes& plain, bool pad = false) const {
    return mode == "xts" ? openssl_encrypt_xts(key, sectors, plain) : openssl_encrypt(mode, key, iv, plain, pad);
  }

  std::string_view mode;
  Bytes key;
  Bytes iv;
  Sectors sectors;
  std::optional<Aes> aes;
  std::optional<AesXts> xts;
};

Cipher random_cipher(Random& random, Timing timing, std::string_view mode, std::size_t key_size,
                     const Sectors& sectors = {}) {
  return {device_with_both_cores(), timing, mode, random.bytes(mode == "xts" ? 2 * key_size : key_size),
          random.bytes(16),         sectors};
}

// Each way, once in place and once not.
void check_on_views(const Cipher& cipher, const Bytes& plain, std::size_t in_offset = 0, std::size_t out_offset = 0) {
  CAPTURE(cipher.mode, cipher.key.size(), cipher.sectors.size, plain.size(), in_offset, out_offset);
  const Bytes expected = cipher.expected(plain);
  const Guarded a(plain, in_offset, device_with_both_cores());
  const Guarded b(Bytes(plain.size()), out_offset, device_with_both_cores());
  cipher.encrypt(a.view(), b.view());
  cipher.encrypt(a.view(), a.view());
  CHECK((a.content() == expected && b.content() == expected));
  cipher.decrypt(b.view(), a.view());
  cipher.decrypt(b.view(), b.view());
  CHECK((a.content() == plain && b.content() == plain));
}

// In pieces of up to `longest` bytes: on the host or the device, in place or not.
Bytes through_stream(AesStream stream, const Bytes& message, Random& random, std::size_t longest = 40) {
  const Device& device = device_with_both_cores();
  Bytes result;
  for (std::span<const std::uint8_t> rest = message; !rest.empty();) {
    const auto piece = rest.first(std::min(rest.size(), random.below(longest)));
    Bytes out(piece.begin(), piece.end());
    out.resize(piece.size() + 512);
    if (random.below(2) == 0) {
      out.resize(stream.update(random.below(2) == 0 ? piece : std::span(out).first(piece.size()), out));
    } else {
      const auto on_device = device.upload(out);
      out = device.download(on_device.first(stream.update(on_device.first(piece.size()), on_device)));
    }
    result.insert(result.end(), out.begin(), out.end());
    rest = rest.subspan(piece.size());
  }
  const auto end = device.allocate<std::uint8_t>(100);
  std::ranges::copy(device.download(end.first(stream.finish(end))), std::back_inserter(result));
  return result;
}

TEST_CASE("the processor's AES instructions do what the portable text does") {
  const core::AesChain by_processor = core::find_aes_instructions();
  if (by_processor == nullptr) {
    WARN("this processor has no AES instructions");
    return;
  }
  Random random(1);
  for (std::uint32_t trial = 0; trial < 60; ++trial) {
    const Limbs keys = random.limbs(60);
    const std::uint32_t rounds = 10 + 2 * (trial % 3);
    const core::Quad link{{keys[0] + 1, keys[7] * 3, trial, ~keys[9]}};
    Bytes text = random.bytes(trial % 16 + std::size_t{16} * (trial % 5));
    Bytes expected = text;
    const auto chain = [&](core::AesChain with, Bytes& bytes) {
      std::uint8_t* const start = bytes.data() + trial % 16;
      return std::to_array(with(keys.data(), rounds, link, start, start, trial % 5).word);
    };
    CHECK(chain(by_processor, text) == chain(core::aes_chain, expected));
    CHECK(text == expected);
  }
}

TEST_CASE("each AES mode works on a few blocks", "[tiny]") {
  Random random(1);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  const Cipher cbc = random_cipher(random, timing, "cbc", 16);
  const Bytes plain = random.bytes(48);
  const Guarded text(cbc.expected(plain), 1, device_with_both_cores());
  cbc.decrypt(text.view(), text.view());
  CHECK(text.content() == plain);
  const Cipher ctr = random_cipher(random, timing, "ctr", 16);
  ctr.encrypt(text.view().first(17), text.view().first(17));
  CHECK(device_with_both_cores().download(text.view().first(17)) == ctr.expected({plain.begin(), plain.begin() + 17}));
}

TEST_CASE("ECB, CBC and CTR equal OpenSSL for every key size, at any length and alignment") {
  Random random(2);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  for (const std::string_view mode : {"ecb", "cbc", "ctr"}) {
    for (const std::size_t key_size : {16U, 24U, 32U}) {
      const Cipher cipher = random_cipher(random, timing, mode, key_size);
      for (const std::size_t blocks : {0U, 1U, 2U, 255U, 257U, 2049U})
        check_on_views(cipher, random.bytes(16 * blocks));
    }
    const Cipher cipher = random_cipher(random, timing, mode, 16);
    check_on_views(cipher, random.bytes(mode == "cbc" ? 16 * 9001 : 16 * 140'001));
    for (std::size_t i = 0; i < 16; ++i)
      check_on_views(cipher, random.bytes(480 + (mode == "ctr" ? i : 0)), i, i * 7 % 16);
  }
}

TEST_CASE("CTR carries through all 128 bits, and seeks to any byte") {
  Random random(3);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  const Bytes key = random.bytes(16);
  for (const char* iv : {"1affffffffffffffffffffffffffffff", "ffffffffffffffffffffffffffffffff",
                         "000000000000000000000000ffffff03", "0000000000000000fffffffffffffe80"}) {
    const Cipher cipher(device_with_both_cores(), timing, "ctr", key, from_hex(iv));
    check_on_views(cipher, random.bytes(17));
    check_on_views(cipher, random.bytes(20'000));
    const Bytes keystream = cipher.expected(Bytes(9000));
    for (std::size_t i = 0; i < 20; ++i) {
      const auto wanted =
          std::span(keystream).subspan(i < 16 ? i : random.below(5000), random.below(i % 2 == 0 ? 20 : 4000));
      const auto position = static_cast<std::uint64_t>(wanted.data() - keystream.data());
      const Guarded out(Bytes(wanted.size(), 1), i, device_with_both_cores());
      cipher.aes->keystream(cipher.iv, out.view(), position);
      Bytes on_host = out.content();
      CHECK(std::ranges::equal(on_host, wanted));
      cipher.aes->ctr(cipher.iv, on_host, on_host, position);
      CHECK(on_host == Bytes(wanted.size()));
    }
  }
  Bytes far(16);
  Aes(device_with_both_cores(), key, timing).keystream(Bytes(16), far, ~std::uint64_t{0} - 15);
  CHECK(far == openssl_encrypt("ecb", key, {}, from_hex("00000000000000000fffffffffffffff")));
}

TEST_CASE("XTS equals OpenSSL for any sector size, with stealing and a short last sector") {
  Random random(4);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  for (const std::size_t size : {16U, 17U, 31U, 32U, 40U, 496U, 511U, 512U, 513U, 520U, 528U, 4096U, 70'001U}) {
    const Cipher cipher = random_cipher(random, timing, "xts", size % 2 == 0 ? 16 : 32, {size, random.word() >> 1});
    check_on_views(cipher, random.bytes(size));
    check_on_views(cipher, random.bytes(size * (1 + 9000 / size) + 16 + random.below(size - 15)), size % 7, size % 5);
  }
  check_on_views(random_cipher(random, timing, "xts", 16, {512, ~std::uint64_t{0} - 1}), random.bytes(1024));
  check_on_views(random_cipher(random, timing, "xts", 16, {16, 0xffffff00}), random.bytes(16 * 9000));
}

TEST_CASE("XTS with AES-192, which OpenSSL lacks, is ECB between two tweaks") {
  Random random(5);
  const Bytes key = random.bytes(48);
  Bytes text = openssl_encrypt("ecb", {key.begin() + 24, key.end()}, {}, Bytes(16));
  Bytes expected = openssl_encrypt("ecb", {key.begin(), key.begin() + 24}, {}, Bytes(16));
  std::ranges::transform(expected, text, expected.begin(), std::bit_xor<std::uint8_t>());
  AesXts(device(), key).encrypt({}, text, text);
  CHECK(text == expected);
}

TEST_CASE("host spans past the memory budget equal OpenSSL across chunks, in place too") {
  Random random(6);
  Rig rig;
  rig.settings.memory_limit = 1 << 18;
  const Device small = rig.open();
  for (const std::string_view mode : {"ecb", "cbc", "ctr", "xts"}) {
    const Cipher cipher(small, Timing::fastest, mode, random.bytes(32), random.bytes(16), {1000, 5});
    const Bytes plain = random.bytes(mode == "ctr" || mode == "xts" ? 300'123 : 300'000);
    Bytes text(plain.size());
    cipher.encrypt(plain, std::span(text));
    CHECK((text == cipher.expected(plain)));
    cipher.decrypt(text, std::span(text));
    CHECK((text == plain));
  }
  Bytes keystream(50'001);
  Aes(small, Bytes(16)).keystream(Bytes(16), keystream);
  CHECK((keystream == openssl_encrypt("ctr", Bytes(16), Bytes(16), Bytes(keystream.size()))));
}

// Returns how many records it ran.
std::size_t check_nist_file(Timing timing, std::string_view mode, const std::string& name) {
  const bool xts = mode == "xts";
  std::size_t count = 0;
  for (Record& record : read_records("aes/" + name + ".rsp")) {
    if (xts && std::stoul(record["DataUnitLen"]) % 8 != 0) continue;
    const Cipher cipher(device_with_both_cores(), timing, mode, from_hex(record[xts ? "Key" : "KEY"]),
                        from_hex(record["IV"]), {512, xts ? std::stoul(record["DataUnitSeqNumber"]) : 0});
    const bool encrypt = record.contains("ENCRYPT");
    const std::string plain = record[xts ? "PT" : "PLAINTEXT"];
    const std::string encrypted = record[xts ? "CT" : "CIPHERTEXT"];
    const auto text = device_with_both_cores().upload(from_hex(encrypt ? plain : encrypted));
    encrypt ? cipher.encrypt(text, text) : cipher.decrypt(text, text);
    REQUIRE(hex_of(device_with_both_cores().download(text)) == (encrypt ? encrypted : plain));
    ++count;
  }
  return count;
}

TEST_CASE("NIST's ECB, CBC and XTS files pass with both cores", "[vectors]") {
  if (!have_vectors()) return;
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  std::size_t count = 0;
  for (const int bits : {128, 192, 256}) {
    for (const char* kind : {"GFSbox", "KeySbox", "VarKey", "VarTxt", "MMT"})
      count += check_nist_file(timing, "ecb", fmt::format("ECB{}{}", kind, bits));
    count += check_nist_file(timing, "cbc", fmt::format("CBCMMT{}", bits));
    if (bits != 192) count += check_nist_file(timing, "xts", fmt::format("XTSGenAES{}", bits));
  }
  CHECK((count > 0 && (vector_step() > 1 || count == 2138 + 60 + 1400)));
}

TEST_CASE("a stream equals OpenSSL however its message is cut up") {
  Random random(7);
  const bool pad = GENERATE(true, false);
  const Padding padding = pad ? Padding::pkcs7 : Padding::none;
  for (const std::string_view mode : {"ecb", "cbc", "ctr", "xts"}) {
    const Cipher cipher = random_cipher(random, Timing::fastest, mode, 16, {37, 9});
    for (std::size_t size = 0; size < 130; size += pad ? 3 : 16) {
      if (mode == "xts" && size % 37 > 0 && size % 37 < 16) continue;
      CAPTURE(mode, size);
      const Bytes plain = random.bytes(size);
      const Bytes expected = cipher.expected(plain, pad);
      CHECK(through_stream(cipher.stream(Direction::encrypt, padding), plain, random, 60) == expected);
      CHECK(through_stream(cipher.stream(Direction::decrypt, padding), expected, random) == plain);
    }
  }
}

TEST_CASE("bad padding, a cut ciphertext and a finished stream are refused") {
  Random random(8);
  const Cipher ecb = random_cipher(random, Timing::fastest, "ecb", 16);
  const auto decrypt = [&](const Cipher& cipher, const Bytes& text) {
    return through_stream(cipher.stream(Direction::decrypt, Padding::pkcs7), text, random);
  };
  for (const char* end : {"00", "11", "0102", "020303", "0f101010101010101010101010101010"}) {
    const Bytes block = from_hex(std::string(32 - std::string_view(end).size(), '1') + end);
    CHECK_REFUSED(AuthenticationFailed, decrypt(ecb, ecb.expected(block)), "bad padding");
  }
  CHECK_REFUSED(AuthenticationFailed, decrypt(ecb, Bytes(31)), "ends 15 bytes into");
  CHECK_REFUSED(AuthenticationFailed, decrypt(ecb, {}), "empty");
  CHECK_REFUSED(AuthenticationFailed, decrypt(random_cipher(random, Timing::fastest, "xts", 16), Bytes(515)),
                "ends 3 bytes into");

  AesStream stream = ecb.stream(Direction::encrypt, Padding::pkcs7);
  Bytes out(16);
  CHECK_REFUSED(BadArgument, stream.update(Bytes(33), out), "needs 32");
  CHECK(stream.finish(out) == 16);
  CHECK_REFUSED(BadArgument, stream.update(Bytes(1), out), "has ended");
}

TEST_CASE("AES refuses wrong lengths and a partial overlap") {
  for (const std::size_t size : {0U, 15U, 17U, 20U, 64U})
    CHECK_REFUSED(BadArgument, Aes(device(), Bytes(size)), "16, 24 or 32");
  const Aes aes(device(), Bytes(16));
  const AesXts xts(device(), Bytes(32));
  const auto buffer = device().allocate<std::uint8_t>(64);
  Bytes text(33);
  CHECK_REFUSED(BadArgument, AesXts(device(), Bytes(16)), "32, 48 or 64");
  CHECK_REFUSED(BadArgument, aes.encrypt_ecb(text, text), "33 bytes");
  CHECK_REFUSED(BadArgument, aes.decrypt_cbc(Bytes(16), buffer.first(17), buffer.first(17)), "17 bytes");
  CHECK_REFUSED(BadArgument, aes.ctr(Bytes(12), text, text), "the IV has 12 bytes");
  CHECK_REFUSED(BadArgument, aes.ctr(Bytes(16), text, {}), "must be equal");
  CHECK_REFUSED(BadArgument, aes.encrypt_ecb(buffer.first(16), buffer.subview(32)), "must be equal");
  CHECK_REFUSED(BadArgument, aes.encrypt_ecb(buffer.first(32), buffer.subview(16, 32)), "overlaps");
  CHECK_REFUSED(BadArgument, aes.ctr(Bytes(16), std::span(text).first(32), std::span(text).last(32)), "overlaps");
  CHECK_REFUSED(BadArgument, xts.encrypt({15}, text, text), "16 to 16777216");
  CHECK_REFUSED(BadArgument, xts.encrypt({32}, text, text), "the last sector has 1 bytes");
  CHECK_REFUSED(BadArgument, xts.encrypt({17, ~std::uint64_t{0}}, text, text), "2^64");
}

TEST_CASE("the table is the default only where each lane has its own bank") {
  for (const bool banked : {false, true}) {
    Rig rig;
    rig.entry.traits.is_calibrated = true;
    rig.entry.traits.variant.abilities = banked ? detail::bank_per_lane : 0U;
    CHECK(Aes(rig.open(), Bytes(16)).is_constant_time() == !banked);
    CHECK(Aes(rig.open(), Bytes(16), Timing::constant).is_constant_time());
  }
}

TEST_CASE("a GPU that we have not measured times both cores once, unless constant time is demanded") {
  Rig rig;
  rig.entry.info.type = DeviceType::gpu;
  rig.entry.info.compute_units = 1;
  rig.entry.traits.is_calibrated = false;
  rig.entry.traits.variant.abilities |= detail::bank_per_lane;
  const Device card = rig.open();
  CHECK(Aes(card, Bytes(16), Timing::constant).is_constant_time());
  CHECK(rig.launches.empty());
  const bool chose_bitsliced = Aes(card, Bytes(16)).is_constant_time();
  CHECK(rig.compiles == 2);
  rig.launches.clear();
  CHECK(Aes(card, Bytes(32)).is_constant_time() == chose_bitsliced);
  CHECK(rig.launches.empty());
}

TEST_CASE("a key is wiped before the pool reuses its memory") {
  Rig rig;
  const Device own = rig.open();
  const Bytes key = Random(9).bytes(32);
  static_cast<void>(Aes(own, key));
  const std::size_t size = 2 * sizeof(core::AesSchedule);
  const int allocations = rig.allocations + rig.pinned_allocations;
  const auto on_host = own.allocate_pinned<std::uint8_t>(size);
  const auto on_device = own.allocate<std::uint8_t>(size);
  REQUIRE(rig.allocations + rig.pinned_allocations == allocations);  // So these are the key's blocks.
  CHECK(Bytes(on_host.begin(), on_host.end()) == Bytes(size));
  CHECK(own.download(on_device) == Bytes(size));
}

TEST_CASE("XTS's tweak grows by the sectors' step, up to 2^64 - 1") {
  const Bytes key = Random(8).bytes(32);
  const AesXts xts(device(), key);
  // The first has more sectors than one slice takes, and the last ends on the highest number.
  for (const auto& [sectors, size] : {std::pair(Sectors{16, 5, 3}, std::size_t{16} * ((1 << 21) + 9)),
                                      {{4096, 0xfffffff8, 8}, 5 * 4096 + 21},
                                      {{20, 1, ~std::uint64_t{0} / 2}, 60}}) {
    const Bytes plain = Random(size).bytes(size);
    const auto text = device().upload(plain);
    xts.encrypt(sectors, text, text);
    Bytes cipher = device().download(text);
    const std::size_t skipped = size < (1 << 20) ? 0 : size / sectors.size - 100;
    const auto end_of = [start = skipped * sectors.size](const Bytes& all) {
      return Bytes(&all[start], all.data() + all.size());
    };
    CHECK((end_of(cipher) == openssl_encrypt_xts(key,
                                                 {sectors.size, sectors.first + skipped * sectors.step, sectors.step},
                                                 end_of(plain))));
    xts.decrypt(sectors, cipher, cipher);
    CHECK((cipher == plain));
  }
  Bytes text(48);
  CHECK_REFUSED(BadArgument, xts.encrypt({16, 2, ~std::uint64_t{0} / 2}, text, text), "2^64 - 1");
  CHECK_REFUSED(BadArgument, xts.encrypt({16, 0, 0}, text, text), "step is 0");

  // The third sector's number would wrap round to that of the first.
  const Sectors halves{16, 0, std::uint64_t{1} << 63};
  AesStream stream = AesStream::xts(xts, Direction::encrypt, halves);
  stream.update(Bytes(16), text);
  stream.update(Bytes(16), std::span(text).subspan(16));
  CHECK(Bytes(text.begin(), text.begin() + 32) == openssl_encrypt_xts(key, halves, Bytes(32)));
  CHECK_REFUSED(BadArgument, stream.update(Bytes(16), text), "2^64 - 1");
}

}  // namespace
}  // namespace portakern::test
