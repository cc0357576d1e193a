#include <portakern/aes_gcm.hpp>

#include <algorithm>

#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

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
  const Device& both = device_with_both_cores();
  const Aes aes(both, frames.key, timing);
  const Guarded file(frames.plain, 3, both);
  GcmBatch batch{both.upload(frames.messages), file.view(), both.upload(frames.aad), frames.tag_size};
  encrypt_gcm(aes, batch, file.view(), file.view(), file.view()).check();
  CHECK((file.content() == frames.sealed));

  const Bytes expected = frames.damage();
  both.copy(frames.sealed, file.view());
  batch.messages = both.upload(frames.messages);
  const auto statuses = both.allocate<GcmStatus>(frames.messages.size());
  CHECK_REFUSED(AuthenticationFailed, decrypt_gcm(aes, batch, file.view(), file.view(), file.view(), statuses).check(),
                "in message 1");
  CHECK((file.content() == expected));
  CHECK((both.download(statuses) == frames.statuses_after_damage()));
}

TEST_CASE("GCM works on a tiny batch", "[tiny]") {
  Random random(1);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  check_batch(Frames(random, {0, 20, 3, 1}, 100), timing);
}

TEST_CASE("a GCM batch equals OpenSSL, keeps its framing, and a bad message harms no other") {
  Random random(4);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  check_batch(Frames(random, uneven_sizes(random, 5, 500'000)), timing);
  check_batch(Frames(random, uneven_sizes(random, 700, 50'000)), timing);
  encrypt_gcm(Aes(device_with_both_cores(), Bytes(16), timing), GcmBatch{}, {}, {}, {}).check();
}

TEST_CASE("batches of short messages equal OpenSSL at every width of team, with longer ones among them") {
  Random random(9);
  const Timing timing = GENERATE(Timing::fastest, Timing::constant);
  for (const std::size_t mean : {8U, 100U, 400U, 1400U, 5000U, 14'000U}) {
    // Fewer would leave the device idle, and so get wider teams.
    const std::size_t count = 20 + std::size_t{30'000} * device_with_both_cores().info().compute_units / (mean + 100);
    std::vector<std::size_t> sizes{0, 100};
    while (sizes.size() < count) sizes.push_back(random.below(random.below(9) == 0 ? 5 * mean : mean));
    check_batch(Frames(random, sizes, mean / 4), timing);
  }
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

}  // namespace
}  // namespace portakern::test
