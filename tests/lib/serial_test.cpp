// Long messages, which the host and the device share out.

#include <portakern/hash.hpp>

#include <algorithm>

#include "cl/prelude/x86.hpp"
#include "lib/hash/engine.hpp"
#include "lib/hash/speeds.hpp"
#include "lib/hash/waves.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::core {
namespace {
#include "cl/sha256/core.cl"
}  // namespace
}  // namespace portakern::core

namespace portakern::test {
namespace {

TEST_CASE("the processor's SHA instructions do what the portable text does") {
  const core::Sha256Blocks by_processor = core::find_sha256_instructions();
  if (by_processor == nullptr) {
    WARN("this processor has no SHA instructions");
    return;
  }
  Random random(1);
  for (std::size_t trial = 0; trial < 200; ++trial) {
    const std::size_t count = trial % 5;
    const std::size_t misalignment = trial % 16;
    const Bytes bytes = random.bytes(misalignment + 64 * count);
    Limbs state = random.limbs(8);
    Limbs expected = state;
    for (std::size_t at = misalignment; at < bytes.size(); at += 64) {
      Limbs block(16);
      for (std::size_t i = 0; i < 64; ++i) block[i / 4] = block[i / 4] << 8 | bytes[at + i];
      core::sha256_compress(expected.data(), block.data(), core::sha256_all_vary, 1);
    }
    by_processor(state.data(), bytes.data() + misalignment, count, core::sha256_round_constants);
    CHECK(state == expected);
  }
}

TEST_CASE("the host takes the long messages that it ends sooner than the device") {
  const detail::HashSpeeds speeds{.core = 1e9, .host = 16e9, .lane = 3e7, .device = 8e11};
  const auto jobs = [](std::size_t count) { return std::vector<core::HashJob>(count, {0, 8 << 20, 0}); };
  CHECK(speeds.count_for_host(jobs(1)) == 1);
  CHECK(speeds.count_for_host(jobs(500)) == 500);
  CHECK(speeds.count_for_host(jobs(600)) == 0);
  auto with_giants = jobs(5000);
  with_giants[0].bits = with_giants[1].bits = 800 << 20;
  CHECK(speeds.count_for_host(with_giants) == 2);
  CHECK(speeds.in_waves(1).count_for_host(jobs(600)) == 600);
  CHECK(speeds.in_waves(1).count_for_host(jobs(1200)) == 0);
}

TEST_CASE("a Hasher takes a view of several pieces") {
  const Bytes bytes = Random(2).bytes((3 << 20) + 77);
  const auto on_device = device().upload(bytes);
  for (const std::size_t size : {std::size_t{0}, std::size_t{2} << 20, bytes.size() - 3}) {
    CHECK(Hasher(HashFunction::sha256()).update(device(), on_device.subview(3, size)).finish() ==
          openssl_sha256(std::span(bytes).subspan(3, size)));
  }
}

TEST_CASE("a Hasher reads a message by itself from any place on, and takes in nothing if a read fails") {
  constexpr std::size_t subtree = 256 << 10;
  const Bytes bytes = Random(4).bytes(9 * subtree + 1);
  const Bytes key = Random(5).bytes(32);
  for (const KnownHash& known : {known_sha256(), known_blake3(), known_blake3_keyed(key)}) {
    for (const std::size_t size : {subtree, 2 * subtree, 2 * subtree + 1, bytes.size()}) {
      const auto message = std::span(bytes).first(size);
      const Bytes expected = known.oracle(message);
      for (const std::size_t start : {std::size_t{0}, std::size_t{17 << 10}, subtree - 1, subtree}) {
        CAPTURE(known.function.name(), size, start);
        Hasher hasher(known.function);
        hasher.update(message.first(start));
        CHECK(Hasher(hasher).update(message.subspan(start)).finish() == expected);
        const auto read = [&](std::uint64_t offset, std::span<std::uint8_t> piece) {
          if (start + offset + piece.size() > size) throw BadArgument("past the end");
          std::ranges::copy(message.subspan(start + offset, piece.size()), piece.begin());
        };
        CHECK_REFUSED(BadArgument, hasher.update(size + 3 * subtree, read), "past the end");
        CHECK(hasher.update(size - start, read).finish() == expected);
      }
    }
  }
}

TEST_CASE("long messages in host memory do not cut the short ones' chunks, and both take lengths in bits") {
  const CubeHashParameters parameters{1, 1, 128, 1, 64};
  const std::size_t long_size =
      detail::HashSpeeds::of(device(), HashFunction::cubehash(parameters)).longest_to_stream(1 << 19) + 1;
  Random random(3);
  std::vector<std::uint64_t> offsets{0};
  for (int i = 0; i < 40; ++i) offsets.push_back(offsets.back() + (i % 3 == 0 ? long_size : 1 + random.below(40)));
  const Bytes bytes = random.bytes(offsets.back());
  std::vector<std::uint64_t> bits;
  Bytes expected;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    const auto message = std::span(bytes).subspan(offsets[i], offsets[i + 1] - offsets[i]);
    bits.push_back(8 * message.size() - i % 8);
    std::ranges::copy(plain_cubehash(message, parameters, i % 8), std::back_inserter(expected));
  }
  Rig rig;
  rig.settings.memory_limit = 1 << 22;
  const Device small = rig.open();
  const auto messages = HostMessages::column(bytes, offsets).with_bit_lengths(bits);
  CHECK(hash(small, HashFunction::cubehash(parameters), messages) == expected);
  rig.launches.clear();
  CHECK(hash(small, HashFunction::cubehash(parameters), messages) == expected);
  CHECK(std::ranges::count(rig.launches, "hash_messages", &Rig::Launch::kernel) <= 2);  // And one wave.
}

TEST_CASE("long messages in host memory go through the device in waves, in any order and with lengths in bits") {
  const CubeHashParameters parameters{1, 1, 128, 1, 64};
  const HashFunction function = HashFunction::cubehash(parameters);
  Random random(6);
  std::vector<std::uint64_t> offsets{0};
  for (int i = 0; i < 50; ++i) offsets.push_back(offsets.back() + (i == 9 ? 0 : 1 + random.below(40'000)));
  const Bytes bytes = random.bytes(offsets.back());
  std::vector<std::uint64_t> bits;
  std::vector<std::size_t> indices;
  Bytes expected;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    const auto message = std::span(bytes).subspan(offsets[i], offsets[i + 1] - offsets[i]);
    const std::size_t unused_bits = message.empty() ? 0 : i % 8;
    bits.push_back(8 * message.size() - unused_bits);
    const bool is_taken = i % 7 != 3;
    if (is_taken) indices.insert(indices.begin() + static_cast<std::ptrdiff_t>(random.below(indices.size() + 1)), i);
    std::ranges::copy(is_taken ? plain_cubehash(message, parameters, unused_bits) : Bytes(function.digest_size(), 7),
                      std::back_inserter(expected));
  }
  Rig rig;
  rig.settings.memory_limit = 1 << 21;
  const Device small = rig.open();
  const auto messages = HostMessages::column(bytes, offsets).with_bit_lengths(bits);
  const detail::HostMessageReader reader(messages.parts(), true);
  const auto words = detail::send_words(small, function.plan(), function.plan().words);
  detail::Pipeline pipeline(small);
  Bytes digests(expected.size(), 7);
  detail::Waves waves(small, function, words, reader);
  REQUIRE(waves.reserve(bytes.size()));
  waves.hash(indices, pipeline, digests);
  pipeline.finish();
  CHECK(digests == expected);
  CHECK(std::ranges::count(rig.launches, "hash_messages", &Rig::Launch::kernel) >= 3);
}

TEST_CASE("many long messages in host memory, with nulls and one that fits no wave, have OpenSSL's digests") {
  Random random(7);
  std::vector<std::int64_t> offsets{0};
  for (int i = 0; i < 400; ++i) offsets.push_back(offsets.back() + (i == 5 ? 1'200'000 : i % 4 == 0 ? 9 : 70'000 + i));
  const Bytes bytes = random.bytes(static_cast<std::size_t>(offsets.back()));
  const Bytes validity(50, 0xf7);
  Bytes expected;
  for (std::size_t i = 0; i < 400; ++i) {
    const std::span message(bytes.begin() + offsets[i], bytes.begin() + offsets[i + 1]);
    std::ranges::copy(i % 8 == 3 ? Bytes(64) : known_sha512().oracle(message), std::back_inserter(expected));
  }
  Rig rig;
  rig.settings.memory_limit = 1 << 23;
  const auto messages = HostMessages::column(bytes, offsets).with_validity(validity);
  CHECK(hash(rig.open(), HashFunction::sha512(), messages) == expected);
  CHECK(hash(device(), HashFunction::sha512(), messages) == expected);
}

}  // namespace
}  // namespace portakern::test
