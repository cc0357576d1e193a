#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <portakern/search.hpp>

#include "host/settings.hpp"
#include "tests/support/columns.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

constexpr std::size_t chunk = 1024;

KnownHash keyed(std::size_t size = 32) { return known_blake3_keyed(Random(1).bytes(32), size); }

void check_records(const KnownHash& known, std::size_t count, std::size_t size, std::size_t stride,
                   const Device& on = device()) {
  CAPTURE(known.function.name(), count, size, stride);
  const Bytes bytes = Random(size).bytes((count - 1) * stride + size);
  Bytes expected;
  for (std::size_t i = 0; i < count; ++i)
    std::ranges::copy(known.oracle(std::span(bytes).subspan(i * stride, size)), std::back_inserter(expected));
  const Guarded digests(Bytes(expected.size()), size % 7, on);
  hash(on, known.function, Messages::records(Guarded(bytes, size % 16, on).view(), count, size, stride), digests.view())
      .check();
  CHECK((digests.content() == expected));
  CHECK((hash(on, known.function, HostMessages::records(bytes, count, size, stride)) == expected));
}

TEST_CASE("BLAKE3 hashes trees beside short messages", "[tiny]") {
  check_column(keyed(), Column({3, 2 * chunk + 5, chunk + 1}, 1), 2);
}

TEST_CASE("BLAKE3 gives what b3sum gives, and so does the tests' own") {
  const Folder folder;
  const Bytes message = Random(2).bytes(3'000'001);
  folder.write("message", message);
  folder.write("key", Random(1).bytes(32));
  for (const auto& [known, options] :
       {std::pair(known_blake3(), ""),
        {keyed(1000), "--keyed --length 1000"},
        {known_blake3_derive_key("a purpose", 5), "--derive-key 'a purpose' --length 5"}}) {
    const std::string expected = folder.run(fmt::format("b3sum --no-names {} message <key", options)).out;
    CHECK(hex_of(known.oracle(message)) + '\n' == expected);
    CHECK(hex_of(hash(device(), known.function, std::array{std::span(message)})) + '\n' == expected);
  }
}

TEST_CASE("BLAKE3's published vectors pass in each mode", "[vectors]") {
  if (!have_vectors()) return;
  const auto file =
      nlohmann::json::parse(std::ifstream(detail::environment("PORTAKERN_VECTORS") + "/blake3/test_vectors.json"));
  REQUIRE(file["cases"].size() == 35);
  std::vector<Bytes> messages;
  for (const auto& row : file["cases"]) {
    Bytes& message = messages.emplace_back(row["input_len"].get<std::size_t>());
    for (std::size_t i = 0; i < message.size(); ++i) message[i] = static_cast<std::uint8_t>(i % 251);
  }
  for (const std::size_t size : {32U, 131U}) {
    for (const auto& [field, function] :
         {std::pair("hash", HashFunction::blake3(size)),
          {"keyed_hash", HashFunction::blake3_keyed(bytes_of(file["key"].get<std::string>()), size)},
          {"derive_key", HashFunction::blake3_derive_key(file["context_string"].get<std::string>(), size)}}) {
      std::string expected;
      std::string from_hasher;
      for (const auto& row : file["cases"]) expected += row[field].get<std::string>().substr(0, 2 * size);
      for (const Bytes& message : messages) from_hasher += hex_of(Hasher(function).update(message).finish());
      CHECK(hex_of(hash(device(), function, messages)) == expected);
      CHECK(from_hasher == expected);
    }
  }
}

TEST_CASE("BLAKE3 hashes records that end around each chunk, tile and level") {
  for (const std::size_t chunks : {1U, 2U, 3U, 4U, 5U, 8U, 17U, 255U, 256U, 257U, 513U, 4096U}) {
    for (const std::size_t size : {chunks * chunk - 1, chunks * chunk, chunks * chunk + 1}) {
      check_records(known_blake3(), 1, size, size);
      if (chunks < 300) check_records(keyed(), 1 + 600 / chunks, size, chunks % 2 == 0 ? size : 48);
    }
  }
}

TEST_CASE("BLAKE3 hashes a batch of any mix of lengths, all on the device") {
  Random random(3);
  for (const std::size_t count : {2U, 40U, 1500U}) {
    Sizes sizes(count);
    for (std::size_t& size : sizes)
      size = (random.below(count > 100 ? 20'000 : 600'000) >> random.below(12)) + random.below(2) * chunk;
    sizes[count / 2] = 700 * chunk;
    const Column<std::int64_t> column(sizes, count % 16);
    for (const KnownHash& known : {known_blake3(), keyed(65)}) check_all_forms(known, column);
  }
}

TEST_CASE("BLAKE3 gives any length of output") {
  for (const std::size_t size : {1U, 31U, 33U, 64U, 65U, 128U, 100'001U}) {
    check_all_forms(known_blake3(size), Column({0, 64, chunk, chunk + 1, 5000}));
    check_records(keyed(size), 3, size % 100, 100);
  }
  CHECK(HashFunction::parse("BLAKE3-512").digest_size() == 64);
  CHECK(HashFunction::parse("blake3-256").name() == "blake3");
  CHECK_REFUSED(BadArgument, HashFunction::parse("blake3-"), "is no hash function");
  CHECK_REFUSED(BadArgument, HashFunction::parse("blake3-12"), "multiple of 8");
  CHECK_REFUSED(LimitExceeded, HashFunction::parse("blake3-99999999999"), "2^32 bits");
  CHECK_REFUSED(BadArgument, HashFunction::blake3(0), "0 bytes");
  CHECK_REFUSED(BadArgument, HashFunction::blake3_keyed(Bytes(31)), "has 31 bytes");
}

TEST_CASE("BLAKE3 hashes the good messages that overlap around bad offsets") {
  const Bytes bytes = Random(4).bytes(9000);
  const std::vector<std::int32_t> offsets{0, 9000, 0, 9000, 0, 9000};
  for (const KnownHash& known : {known_blake3(), known_blake3(70)}) {
    const Bytes untouched(known.function.digest_size(), 7);
    const Guarded digests(Bytes(5 * untouched.size(), 7));
    const auto column = Messages::column(device().upload(bytes), device().upload(offsets));
    CHECK_REFUSED(BadArgument, hash(device(), known.function, column, digests.view()).check(), "item 1 ");
    CHECK(hex_of(digests.content()) == fmt::format("{0}{1}{0}{1}{0}", hex_of(known.oracle(bytes)), hex_of(untouched)));
  }
}

TEST_CASE("a Hasher gives BLAKE3's large pieces to the device, wherever they start") {
  Random random(5);
  const Bytes message = random.bytes(3 << 20);
  Rig rig;
  const Device watched = rig.open();
  const auto on_device = watched.upload(message);
  for (const KnownHash& known : {known_blake3(), keyed(100)}) {
    Hasher hasher(known.function);
    std::size_t done = 0;
    for (std::size_t turn = 0; turn < 14; ++turn) {
      const std::size_t size =
          32 * chunk + random.below(150) * chunk + (turn % 4 < 2 ? chunk - done % chunk : random.below(chunk));
      rig.launches.clear();
      turn % 3 == 0 ? hasher.update(watched, on_device.subview(done, size))
                    : hasher.update(watched, std::span(message).subspan(done, size));
      CHECK(std::ranges::count(rig.launches, "blake3_pass", &Rig::Launch::kernel) > 0);
      done += size;
      CHECK(hasher.finish() == known.oracle(std::span(message).first(done)));
    }
  }
}

TEST_CASE("BLAKE3 takes messages, batches and digests that are large beside the memory budget") {
  Rig rig;
  rig.settings.memory_limit = 1 << 19;
  const Device small = rig.open();
  const KnownHash known = keyed();
  const Bytes message = Random(6).bytes(20 << 20);
  CHECK(Hasher(known.function).update(small, message).finish() == known.oracle(message));

  const Column column({5, 600'000, 20'000, 32'768, 32'769, 0, 3000});
  CHECK((hash(small, known.function, column.list) == column.digests(known)));
  check_records(known, 3000, 3 * chunk, 1, small);
  check_records(known, 250, 33 * chunk, 0, small);
  check_column(known_blake3(65), Column(Sizes(700, 9)), 0, small);
  const KnownHash endless = known_blake3(1 << 20);
  CHECK((hash(small, endless.function, std::array{bytes_of("abc")}) == endless.oracle(bytes_of("abc"))));
}

TEST_CASE("a search finds BLAKE3's nonce anywhere in a tree, also across two chunks") {
  Random random(7);
  for (const std::size_t prefix : {0U, 1016U, 1022U, 1024U, 1025U, 2046U, 3071U, 4094U, 7000U, 8191U}) {
    for (const std::size_t suffix : {0U, 4U, 1020U, 2500U, 20'000U}) {
      CAPTURE(prefix, suffix);
      const KnownHash known = suffix % 3 == 0 ? known_blake3() : keyed(70);
      const NonceEncoding nonce{prefix % 2 == 0 ? NonceFormat::little_endian : NonceFormat::decimal, 4};
      const Puzzle puzzle{known.function, random.bytes(prefix), nonce, random.bytes(suffix), ZeroBits{2}};
      std::vector<std::uint64_t> hits;
      search_all(device(), puzzle, {980, 40}, [&](const Hit& hit) { hits.push_back(hit.nonce); });
      CHECK(hits == plain_hits(puzzle, 980, 40, known));
    }
  }
}

}  // namespace
}  // namespace portakern::test
