// What holds in every family: overlaps, queued calls, the length of launches, and what keys leave behind.

#include <algorithm>
#include <bit>

#include <portakern/portakern.hpp>

#include "lib/hash/plan.hpp"
#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

using Calls = std::vector<std::function<void()>>;

template <class T>
std::span<T> cast(std::span<std::uint8_t> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}
template <class T>
View<T> cast(const View<std::uint8_t>& bytes) {
  return bytes.as<T>();
}

// Each has an output that overlaps something else in part. `at(offset, size)` gives bytes of one form.
template <class Batch, class Records, class Operand, class At>
Calls overlapping_calls(const At& at) {
  const Aes aes(device(), Bytes(16));
  const AesXts xts(device(), Bytes(32));
  const Bytes iv(16);
  const auto in = at(0, 64);
  const auto shifted = at(16, 64);
  const auto apart = at(128, 64);
  const auto tag = at(256, 16);
  const Batch batch{cast<const GcmMessage>(at(320, 64)), tag};
  const auto numbers = Operand{cast<const std::uint32_t>(in), 4};
  return {[=] { aes.encrypt_ecb(in, shifted); },
          [=] { aes.decrypt_ecb(in, shifted); },
          [=] { aes.encrypt_cbc(iv, in, shifted); },
          [=] { aes.decrypt_cbc(iv, in, shifted); },
          [=] { aes.ctr(iv, in, shifted); },
          [=] { xts.encrypt({}, in, shifted); },
          [=] { xts.decrypt({}, in, shifted); },
          [=] { AesStream::ctr(aes, iv).update(in, shifted); },
          [=] { GcmEncryptor(aes, iv).update(in, shifted); },
          [=] { encrypt_gcm(aes, iv, {}, in, shifted, tag); },
          [=] { encrypt_gcm(aes, iv, {}, apart, in, at(48, 16)); },
          [=] { encrypt_gcm(aes, iv, {}, in, apart, at(48, 16)); },
          [=] { static_cast<void>(decrypt_gcm(aes, iv, {}, in, tag, shifted)); },
          [=] { static_cast<void>(decrypt_gcm(aes, iv, {}, apart, at(48, 16), in)); },
          [=] { static_cast<void>(encrypt_gcm(aes, batch, in, at(312, 64), apart)); },
          [=] { static_cast<void>(encrypt_gcm(aes, batch, in, apart, at(320, 16))); },
          [=] { static_cast<void>(decrypt_gcm(aes, batch, in, apart, at(320, 64))); },
          [=] { static_cast<void>(encrypt_gcm(aes, batch, in, in, apart, cast<GcmStatus>(at(5, 1)))); },
          [=] { static_cast<void>(hash(device(), HashFunction::sha512(), Records::records(in, 1, 64), shifted)); },
          [=] { static_cast<void>(powmod(device(), numbers, numbers, numbers, cast<std::uint32_t>(shifted))); },
          [=] { static_cast<void>(invert(device(), numbers, numbers, cast<std::uint32_t>(shifted))); },
          [=] { gcd(device(), numbers, numbers, cast<std::uint32_t>(shifted)); },
          [=] { is_probable_prime(device(), numbers, at(8, 4)); },
          [=] { static_cast<void>(mulmod(device(), numbers, numbers, numbers, cast<std::uint32_t>(shifted))); }};
}

TEST_CASE("every call refuses an output that overlaps in part, in both forms, and writes nothing") {
  const Bytes before = Random(1).bytes(512);
  Bytes on_host = before;
  const View<std::uint8_t> on_device = device().upload(before);
  const auto view = [=](std::size_t offset, std::size_t size) { return on_device.subview(offset, size); };
  Calls calls = overlapping_calls<GcmBatch, Messages, Numbers>(view);
  std::ranges::copy(overlapping_calls<HostGcmBatch, HostMessages, HostNumbers>(
                        [&](std::size_t offset, std::size_t size) { return std::span(on_host).subspan(offset, size); }),
                    std::back_inserter(calls));
  const auto a = cast<std::uint32_t>(view(0, 64));
  const auto shifted = cast<std::uint32_t>(view(16, 64));
  calls.insert(calls.end(),
               {[&] { limbs::add(device(), a, {}, shifted); }, [&] { limbs::subtract(device(), {}, a, shifted); },
                [&] { limbs::multiply(device(), a, a, shifted); }, [&] { limbs::shift_left(device(), a, 1, shifted); },
                [&] { merkle_root(device(), MerkleScheme::bitcoin, view(0, 64), view(16, 32)); },
                [&] { static_cast<void>(x11_cubehash(device(), a.first(1), 0, view(0, 64))); }});
  for (std::size_t i = 0; i < calls.size(); ++i) {
    CAPTURE(i);
    CHECK_REFUSED(BadArgument, calls[i](), "overlaps");
  }
  CHECK((on_host == before && device().download(on_device) == before));
}

TEST_CASE("no call on views waits for the device, unless its header says so") {
  Rig rig;
  const Device queued = rig.open();
  const Aes aes(queued, Bytes(16));
  const AesXts xts(queued, Bytes(32));
  const Bytes iv(16);
  const View<std::uint8_t> in = queued.upload(Random(1).bytes(1024));
  const View<std::uint8_t> out = queued.allocate<std::uint8_t>(1024);
  const View<std::uint8_t> tag = queued.upload(Bytes(16));
  const auto large = queued.upload(Bytes(1 << 20));
  const auto pinned = queued.allocate_pinned<std::uint8_t>(1024);
  const GcmBatch batch{queued.upload(std::array{GcmMessage{.size = 100, .aad_size = 9}}), in, in};
  const Messages column = Messages::column(in, queued.upload(Limbs{0, 5, 900}), 1000);
  const auto words = in.as<std::uint32_t>();
  const auto results = out.as<std::uint32_t>();
  const Numbers numbers{words, 8};
  StreamSealer sealer(queued, Bytes(32));
  const auto sealed = queued.allocate<std::uint8_t>(StreamSealer::room_for(large.size()));
  const auto every_call = [&] {
    queued.wait(queued.copy_async(in, pinned));
    queued.copy_async(pinned, in);
    queued.copy(in, out);
    queued.zero(out);
    aes.encrypt_ecb(in, out);
    aes.decrypt_cbc(iv, in, out);
    aes.ctr(iv, in, out);
    xts.encrypt({100}, in, out);
    encrypt_gcm(aes, iv, iv, in, out, tag);
    static_cast<void>(decrypt_gcm(aes, iv, iv, out, tag, out));
    static_cast<void>(encrypt_gcm(aes, batch, in, out, tag));
    static_cast<void>(seal_column(aes, iv, column, {out, tag.first(12).as<std::int32_t>()}));
    static_cast<void>(open_column(aes, column, column, {out, tag.first(12).as<std::int32_t>()}));
    sealer.update(large, sealed);
    GcmEncryptor encryptor(aes, iv);
    encryptor.update(in, out);
    encryptor.finish(tag);
    static_cast<void>(hash(queued, HashFunction::hmac_sha256(iv), column, out.first(64)));
    static_cast<void>(hash(queued, HashFunction::blake3(), column.with_validity(tag), out.first(64)));
    static_cast<void>(
        hash(queued, HashFunction::blake3(100), Messages::records(large, 1, large.size()), out.first(100)));
    static_cast<void>(merkle_root(queued, MerkleScheme::rfc6962, Messages::records(in, 8, 100), out.first(32)));
    const auto tree = merkle_tree(queued, MerkleScheme::rfc6962, in);
    const MerkleProofs proofs{in.first(32), in.first(8).as<std::uint64_t>(), out.first(160), 32};
    static_cast<void>(merkle_prove(queued, MerkleScheme::rfc6962, tree, proofs.indices, out.first(160)));
    static_cast<void>(merkle_verify(queued, MerkleScheme::rfc6962, proofs, tree.back()));
    x11_cubehash(queued, out);
    limbs::add(queued, words, words, results);
    limbs::multiply(queued, words, words, results);
    limbs::shift_left(queued, results, 3, results);
    static_cast<void>(powmod(queued, numbers, numbers, numbers, results));
    static_cast<void>(mulmod(queued, numbers, numbers, numbers, results));
    static_cast<void>(invert(queued, numbers, numbers, results));
    gcd(queued, numbers, numbers, results);
    is_probable_prime(queued, numbers, out.first(words.size() / 8));
    Modulus(queued, Limbs(8, 7)).add(numbers, numbers, results);
  };
  every_call();  // A program's first use waits for its known answer.
  rig.stalls = true;
  CHECK_NOTHROW(every_call());
  CHECK_REFUSED(std::logic_error, queued.download(out), "waits");
  rig.stalls = false;
}

TEST_CASE("a search whose every nonce is long work takes short launches") {
  Rig rig;
  rig.entry.traits.operations_per_item = 20'000;
  const Device strict = rig.open();
  for (const KnownHash& known : {known_cubehash({1, 4, 3, 1, 64}), known_hmac(Bytes(3))}) {
    const Puzzle puzzle{known.function, Bytes(62), {NonceFormat::decimal}, Random(1).bytes(3000), ZeroBits{2}};
    static_cast<void>(search(strict, puzzle, {0, 1}));
    rig.launches.clear();
    std::vector<std::uint64_t> hits;
    search_all(strict, puzzle, {990, 300}, [&](const Hit& hit) { hits.push_back(hit.nonce); });
    CHECK((hits == plain_hits(puzzle, 990, 300, known)));
    for (const Rig::Launch& launch : rig.launches) {
      REQUIRE(launch.operations < 25'000.0 * rig.entry.traits.variant.group_size * static_cast<double>(launch.groups));
    }
  }
}

// Hashed for each message, it would be 400 GB.
TEST_CASE("associated data that a whole batch shares is hashed once") {
  constexpr std::size_t count = 100'000;
  const Bytes key = Random(1).bytes(16);
  const Bytes aad = Random(2).bytes(4 << 20);
  const Bytes ivs = Random(3).bytes(count + 12);
  std::vector<GcmMessage> messages(count);
  for (std::size_t i = 0; i < count; ++i)
    messages[i] = {.in = i, .out = i, .size = 1, .iv = i, .aad_size = aad.size(), .tag = 16 * i};
  const auto text = device().upload(Bytes(count));
  const auto tags = device().allocate<std::uint8_t>(16 * count);
  const GcmBatch batch{device().upload(messages), device().upload(ivs), device().upload(aad)};
  encrypt_gcm(Aes(device(), key), batch, text, text, tags).check();
  for (const std::size_t i : {std::size_t{0}, std::size_t{1}, count / 3, count - 1}) {
    CHECK(device().download(tags.subview(16 * i, 16)) ==
          openssl_encrypt_gcm(key, {&ivs[i], &ivs[i + 12]}, aad, Bytes(1)).tag);
  }
}

bool holds(std::span<const std::byte> memory, std::span<const std::byte> secret) {
  return std::search(memory.begin(), memory.end(), secret.begin(), secret.end()) != memory.end();
}

// Whether any idle block of the pools, or any kernel's argument, has held one of the secrets.
bool leaves_a_trace(Rig& rig, const Device& used, const std::vector<Bytes>& secrets) {
  used.finish();
  std::vector<std::vector<std::byte>> places;
  places.reserve(rig.launches.size());
  for (const Rig::Launch& launch : rig.launches) places.push_back(launch.values);
  std::vector<View<std::byte>> taken;
  std::vector<PinnedBuffer<std::byte>> taken_pinned;
  for (std::size_t size = 256; size < 1 << 16; size += std::max<std::size_t>(std::bit_floor(size) / 8, 256)) {
    for (const int before = rig.pinned_allocations; rig.pinned_allocations == before;) {
      const auto& block = taken_pinned.emplace_back(used.allocate_pinned<std::byte>(size));
      if (rig.pinned_allocations == before) places.emplace_back(block.begin(), block.end());
    }
    for (const int before = rig.allocations; rig.allocations == before;)
      taken.emplace_back(used.allocate<std::byte>(size));
    taken.pop_back();
  }
  for (const View<std::byte>& block : taken) places.push_back(used.download(block));
  return std::ranges::any_of(places, [&](const auto& place) {
    return std::ranges::any_of(secrets,
                               [&](const Bytes& secret) { return holds(place, std::as_bytes(std::span(secret))); });
  });
}

TEST_CASE("no key stays in the pools, or is a kernel's argument") {
  Rig rig;
  const Device used = rig.open();
  const Bytes key = Random(1).bytes(32);
  std::vector<Bytes> secrets{
      {key.begin(), key.begin() + 16}, {key.begin() + 16, key.end()}, openssl_encrypt("ecb", key, {}, Bytes(16))};
  {
    const HashFunction keyed = HashFunction::hmac_sha256(key);
    const auto* const states = reinterpret_cast<const std::uint8_t*>(keyed.plan().words.data());
    secrets.insert(secrets.end(), {{states, states + 16}, {states + 32, states + 48}});
    const auto text = used.upload(Bytes(100));
    const auto out = used.allocate<std::uint8_t>(32);
    encrypt_gcm(Aes(used, key), Bytes(12), {}, text, text, out.first(16));
    AesXts(used, key).encrypt({}, text, text);
    StreamSealer(used, key).finish(text);
    hash(used, keyed, Messages::records(text, 1, 100), out).check();
    CHECK(search(used, {.function = keyed, .test = ZeroBits{1}}));
    hash(used, HashFunction::blake3_keyed(key), Messages::records(used.upload(Bytes(5000)), 1, 5000), out).check();
  }
  CHECK_FALSE(leaves_a_trace(rig, used, secrets));
  static_cast<void>(used.upload(key));
  CHECK(leaves_a_trace(rig, used, secrets));
}

}  // namespace
}  // namespace portakern::test
