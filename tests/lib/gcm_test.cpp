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

// Messages framed as Parquet frames its pages: a gap, the IV, the text, the tag.
struct Frames {
  Frames(Random& random, const std::vector<std::size_t>& sizes, std::size_t longest_aad = 1000)
      : key(random.bytes(32)), tag_size(12 + random.below(5)), aad(random.bytes(2000)) {
    for (const std::size_t size : sizes) {
      const Bytes gap = random.bytes(random.below(6));
      const Bytes iv = random.bytes(random.below(3) == 0 ? 1 + random.below(100) : 12);
      const Bytes text = random.bytes(size);
      const auto own_aad = std::span(aad).subspan(
          random.below(1000), random.below(2) * random.below(std::min<std::size_t>(longest_aad, 1000)));
      const Sealed expected = openssl_encrypt_gcm(key, iv, {own_aad.begin(), own_aad.end()}, text, tag_size);
      const std::size_t at = plain.size() + gap.size() + iv.size();
      messages.push_back({at, at, size, at - iv.size(), iv.size(),
                          static_cast<std::size_t>(own_aad.data() - aad.data()), own_aad.size(), at + size});
      for (const Bytes& part : {gap, iv, text, Bytes(tag_size)}) plain.insert(plain.end(), part.begin(), part.end());
      for (const Bytes& part : {gap, iv, expected.text, expected.tag})
        sealed.insert(sealed.end(), part.begin(), part.end());
    }
  }

  // Damages the tag of message 1 and the offsets of message 3, and returns what decrypting in place then leaves.
  Bytes damage() {
    sealed[messages[1].tag + tag_size - 1] ^= 1;
    messages[3].out = sealed.size() + 1;
    Bytes left = sealed;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      if (i != 3) std::copy_n(plain.data() + messages[i].in, messages[i].size, left.data() + messages[i].in);
    }
    std::fill_n(left.data() + messages[1].in, messages[1].size, 0);
    return left;
  }

  [[nodiscard]] std::vector<GcmStatus> statuses_after_damage() const {
    std::vector<GcmStatus> statuses(messages.size());
    statuses[1] = GcmStatus::wrong_tag;
    statuses[3] = GcmStatus::bad_message;
    return statuses;
  }

  Bytes key;
  std::size_t tag_size;
  Bytes aad;
  Bytes plain;
  Bytes sealed;
  std::vector<GcmMessage> messages;
};

std::vector<std::size_t> uneven_sizes(Random& random, std::size_t count, std::size_t longest) {
  std::vector<std::size_t> sizes{0, 100};
  while (sizes.size() < count) sizes.push_back(random.below(longest) >> random.below(18));
  return sizes;
}

void check_batch(Frames frames, Timing timing) {
  const Aes aes(both(), frames.key, timing);
  const Guarded file(frames.plain, 3, both());
  GcmBatch batch{both().upload(frames.messages), file.view(), both().upload(frames.aad), frames.tag_size};
  encrypt_gcm(aes, batch, file.view(), file.view(), file.view()).check();
  CHECK((file.content() == frames.sealed));

  const Bytes expected = frames.damage();
  both().copy(frames.sealed, file.view());
  batch.messages = both().upload(frames.messages);
  const auto statuses = both().allocate<GcmStatus>(frames.messages.size());
  CHECK_REFUSED(AuthenticationFailed, decrypt_gcm(aes, batch, file.view(), file.view(), file.view(), statuses).check(),
                "in message 1");
  CHECK((file.content() == expected));
  CHECK((both().download(statuses) == frames.statuses_after_damage()));
}

TEST_CASE("GCM works on a tiny batch", "[tiny]") {
  Random random(1);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  check_batch(Frames(random, {0, 20, 3, 1}, 100), timing);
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

TEST_CASE("a GCM batch equals OpenSSL, keeps its framing, and a bad message harms no other") {
  Random random(4);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  check_batch(Frames(random, uneven_sizes(random, 5, 500'000)), timing);
  check_batch(Frames(random, uneven_sizes(random, 700, 50'000)), timing);
  encrypt_gcm(Aes(both(), Bytes(16), timing), GcmBatch{}, {}, {}, {}).check();
}

TEST_CASE("batches of short messages equal OpenSSL at every width of team, with longer ones among them") {
  Random random(9);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  for (const std::size_t mean : {8U, 100U, 400U, 1400U, 3000U, 7000U}) {
    // Fewer would leave the device idle, and so get wider teams.
    const std::size_t count = 20 + std::size_t{30'000} * both().info().compute_units / (mean + 100);
    std::vector<std::size_t> sizes{0, 100};
    while (sizes.size() < count) sizes.push_back(random.below(random.below(9) == 0 ? 5 * mean : mean));
    check_batch(Frames(random, sizes, mean / 4), timing);
  }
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

TEST_CASE("associated data and an IV may be the plaintext that a message overwrites") {
  const Bytes key = Random(1).bytes(16);
  const Bytes plain = Random(2).bytes(80);
  const auto text = device().upload(plain);
  const auto tags = device().allocate<std::uint8_t>(32);
  const std::array messages{GcmMessage{.size = 40, .aad = 3, .aad_size = 20},
                            GcmMessage{.in = 40, .out = 40, .size = 40, .iv = 40, .tag = 16}};
  encrypt_gcm(Aes(device(), key), {device().upload(messages), text, text}, text, text, tags).check();
  const auto part = [&](std::size_t at, std::size_t size) {
    return Bytes(plain.data() + at, plain.data() + at + size);
  };
  CHECK(hex_of(device().download(tags)) == hex_of(openssl_encrypt_gcm(key, part(0, 12), part(3, 20), part(0, 40)).tag) +
                                               hex_of(openssl_encrypt_gcm(key, part(40, 12), {}, part(40, 40)).tag));
}

TEST_CASE("a GCM batch in host memory does the same, past the memory budget") {
  Random random(5);
  Rig rig;
  rig.settings.memory_limit = 1 << 19;
  Frames frames(random, uneven_sizes(random, 200, 300'000));
  const Aes aes(rig.open(), frames.key);
  Bytes file = frames.plain;
  const HostGcmBatch batch{frames.messages, file, frames.aad, frames.tag_size};
  encrypt_gcm(aes, batch, file, file, file);
  CHECK((file == frames.sealed));

  const Bytes expected = frames.damage();
  file = frames.sealed;
  std::vector<GcmStatus> statuses(frames.messages.size(), GcmStatus{9});
  decrypt_gcm(aes, batch, file, file, file, statuses);
  CHECK((file == expected));
  CHECK((statuses == frames.statuses_after_damage()));
  CHECK_REFUSED(AuthenticationFailed, decrypt_gcm(aes, batch, frames.sealed, frames.sealed, file), "in message 1");
}

TEST_CASE("each kind of bad message is skipped and named") {
  const Aes aes(device(), Bytes(16));
  const Guarded bytes(Bytes(100, 7));
  constexpr std::uint64_t huge = ~std::uint64_t{0};
  for (const GcmMessage& bad : std::vector<GcmMessage>{{.in = 91, .size = 10},
                                                       {.out = huge, .size = 2},
                                                       {.in = 1, .size = huge},
                                                       {.out = 9, .size = 10},
                                                       {.in = 9, .size = 10},
                                                       {.iv = 89},
                                                       {.iv_size = 0},
                                                       {.aad = 1, .aad_size = 100},
                                                       {.tag = 85},
                                                       {.size = 10, .tag = 9},
                                                       {.in = 50, .size = 10, .tag = 35}}) {
    const GcmBatch batch{device().upload(std::vector{bad}), bytes.view(), bytes.view()};
    CHECK_REFUSED(BadArgument, encrypt_gcm(aes, batch, bytes.view(), bytes.view(), bytes.view()).check(), "message 0");
    CHECK(bytes.content() == Bytes(100, 7));
  }
  Bytes text(16);
  Bytes tag(11);
  CHECK_REFUSED(BadArgument, encrypt_gcm(aes, Bytes(12), {}, text, text, tag), "12 to 16");
  CHECK_REFUSED(BadArgument, decrypt_gcm(aes, {}, {}, text, Bytes(16), text), "the IV is empty");
}

TEST_CASE("neighbours with one IV are not encrypted, in either form") {
  const Bytes key = Random(1).bytes(16);
  const Bytes ivs = Random(2).bytes(40);
  const Aes aes(device(), key);
  std::vector<GcmMessage> messages;
  for (const std::uint64_t iv : {0U, 0U, 12U, 24U, 24U}) {
    const std::uint64_t at = 16 * messages.size();
    messages.push_back({.in = at, .out = at, .size = 16, .iv = iv, .aad_size = 7, .tag = at});
  }
  Bytes text(80);
  Bytes tags(80);
  std::vector<GcmStatus> statuses(5);
  if (GENERATE(false, true)) {
    encrypt_gcm(aes, HostGcmBatch{messages, ivs, ivs}, text, text, tags, statuses);
  } else {
    const auto texts = device().upload(text);
    const auto all_tags = device().upload(tags);
    const auto on_device = device().upload(statuses);
    const GcmBatch batch{device().upload(messages), device().upload(ivs), device().upload(ivs)};
    CHECK_REFUSED(BadArgument, encrypt_gcm(aes, batch, texts, texts, all_tags, on_device).check(),
                  "IV of its neighbour");
    std::tie(text, tags, statuses) =
        std::tuple(device().download(texts), device().download(all_tags), device().download(on_device));
  }
  constexpr GcmStatus bad = GcmStatus::bad_message;
  CHECK((statuses == std::vector{bad, bad, GcmStatus::done, bad, bad}));
  const Sealed good = openssl_encrypt_gcm(key, {&ivs[12], &ivs[24]}, {&ivs[0], &ivs[7]}, Bytes(16));
  const std::string untouched(64, '0');
  CHECK(hex_of(text) == untouched + hex_of(good.text) + untouched);
  CHECK(hex_of(tags) == untouched + hex_of(good.tag) + untouched);
}

TEST_CASE("runs of messages that share an IV or associated data are decrypted, also around bad ones", "[tiny]") {
  Random random(8);
  const Bytes key = random.bytes(16);
  const Bytes shared = random.bytes(600);
  std::vector<GcmMessage> messages;
  Bytes file;
  Bytes expected;
  for (const std::uint64_t run : {0U, 0U, 0U, 1U, 2U, 2U, 2U, 2U, 0U}) {
    const GcmMessage m{file.size(), expected.size(), 20, run, 13, run, run == 1 ? 0 : 520 + run, file.size() + 20};
    const Bytes plain = random.bytes(m.size);
    const Sealed sealed =
        openssl_encrypt_gcm(key, {&shared[run], &shared[run + 13]}, {&shared[run], &shared[run + m.aad_size]}, plain);
    for (const Bytes& part : {sealed.text, sealed.tag}) file.insert(file.end(), part.begin(), part.end());
    expected.insert(expected.end(), plain.begin(), plain.end());
    messages.push_back(m);
  }
  messages[4].tag = file.size();
  std::fill_n(&expected[messages[4].out], 20, 0);
  const auto in = device().upload(file);
  const auto out = device().upload(Bytes(expected.size()));
  const GcmBatch batch{device().upload(messages), device().upload(shared), device().upload(shared)};
  CHECK_REFUSED(BadArgument, decrypt_gcm(Aes(device(), key), batch, in, in, out).check(), "message 4");
  CHECK(device().download(out) == expected);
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
