#include <portakern/hash.hpp>

#include <algorithm>
#include <list>

#include <fmt/format.h>

#include "lib/hash/batch.hpp"
#include "tests/support/columns.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

std::vector<KnownHash> some_hashes() {
  return {known_sha256(),
          known_sha256d(),
          known_hmac(Random(1).bytes(20)),
          known_cubehash({3, 2, 32, 5, 512}),
          known_cubehash({1, 3, 101, 1, 40}),
          known_sha512(),
          known_sha384(),
          known_hmac(Random(2).bytes(20), 512),
          known_sha3(256),
          known_sha3(512),
          known_keccak256(),
          known_hmac_sha3(Bytes(9), 512),
          known_blake3(),
          known_blake3_keyed(Random(3).bytes(32), 64)};
}

TEST_CASE("a few messages are hashed", "[tiny]") {
  check_column(known_hmac(Bytes(3)), Column({3, 60, 0}, 2), 1);
  check_column(known_cubehash({1, 1, 37, 1, 168}), Column<std::uint64_t>({40, 1}), 3);
}

TEST_CASE("every length from 0 to 300 bytes is hashed, at every alignment") {
  Sizes sizes;
  while (sizes.size() <= 300) sizes.push_back(sizes.size());
  for (const KnownHash& known : some_hashes()) {
    for (std::size_t misalignment = 0; misalignment < 16; ++misalignment)
      check_column(known, Column(sizes), misalignment);
    check_all_forms(known, Column<std::int64_t>(sizes, 5));
  }
}

TEST_CASE("records of any count, size and stride are hashed, and nothing beside their digests is written") {
  Random random(2);
  for (const KnownHash& known : some_hashes()) {
    for (const std::size_t count : {0U, 1U, 7U, 16U, 17U, 255U, 257U, 2049U}) {
      const std::size_t size = random.below(4) == 0 ? 0 : random.below(200);
      const std::size_t stride = random.below(2) == 0 ? size : random.below(300);
      CAPTURE(known.function.name(), count, size, stride);
      const Bytes bytes = random.bytes(count == 0 ? 0 : (count - 1) * stride + size);
      Bytes expected;
      for (std::size_t i = 0; i < count; ++i)
        std::ranges::copy(known.oracle(std::span(bytes).subspan(i * stride, size)), std::back_inserter(expected));
      const Guarded digests(Bytes(expected.size()), random.below(16));
      hash(device(), known.function, Messages::records(Guarded(bytes, random.below(16)).view(), count, size, stride),
           digests.view())
          .check();
      CHECK((digests.content() == expected));
      CHECK((hash(device(), known.function, HostMessages::records(bytes, count, size, stride)) == expected));
    }
  }
}

TEST_CASE("CubeHash takes any parameters, and lengths in bits") {
  Random random(3);
  for (unsigned block_bytes = 1; block_bytes <= 128; ++block_bytes) {
    const auto rounds = [&] { return static_cast<unsigned>(1 + random.below(5)); };
    const CubeHashParameters parameters{rounds(), rounds(), block_bytes, rounds(), 8 * (1 + block_bytes % 64)};
    const HashFunction function = HashFunction::cubehash(parameters);
    CAPTURE(function.name());
    const Column<std::uint32_t> column({0, 1, block_bytes - 1, block_bytes, block_bytes + 1, random.below(400)});
    std::vector<std::uint64_t> bits;
    Bytes expected;
    for (const auto message : column.list) {
      const std::size_t spare_bits = message.empty() ? 0 : random.below(2) * random.below(9);
      bits.push_back(8 * message.size() - spare_bits);
      const Bytes digest = plain_cubehash(message, parameters, spare_bits);
      const auto rest = static_cast<unsigned>(bits.back() % 8);
      CHECK(Hasher(function).update(message.first(bits.back() / 8)).finish(rest != 0 ? message.back() : 0, rest) ==
            digest);
      std::ranges::copy(digest, std::back_inserter(expected));
    }
    CHECK(hash(device(), function, HostMessages(column.list).with_bit_lengths(bits)) == expected);
    CHECK(hash(device(), function, HostMessages::column(column.bytes, column.offsets).with_bit_lengths(bits)) ==
          expected);
  }
}

TEST_CASE("HMAC takes a key of any length") {
  const unsigned bits = GENERATE(256U, 384U, 512U);
  for (const std::size_t size : {0U, 1U, 63U, 64U, 65U, 127U, 128U, 129U, 200U})
    check_all_forms(known_hmac(Random(size).bytes(size), bits), Column({0, 55, 56, 111, 112, 130}));
}

TEST_CASE("HMAC over the sponge takes a key of any length") {
  for (const std::size_t size : {0U, 71U, 72U, 73U, 135U, 136U, 137U}) {
    const Bytes key = Random(size).bytes(size);
    for (const KnownHash& known : {known_hmac_sha3(key, 256), known_hmac_sha3(key, 512), known_hmac_keccak256(key)})
      check_all_forms(known, Column({0, 71, 72, 135, 136}));
  }
}

TEST_CASE("Keccak-256 is SHA3-256 with another padding") {
  const Bytes message = Random(1).bytes(500);
  CHECK(plain_keccak256(message, 6) == openssl_digest("SHA3-256", message));
  CHECK(hex_of(Hasher(HashFunction::parse("Keccak256")).finish()) ==
        "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");  // Ethereum's hash of no code.
}

TEST_CASE("SHA-3 and BLAKE3 take lengths in bits only for whole bytes") {
  const Column column({10, 3000});
  for (const KnownHash& known : {known_sha3(256), known_blake3()}) {
    const HostMessages messages(column.list);
    CHECK(hex_of(hash(device(), known.function, messages.with_bit_lengths(std::vector<std::uint64_t>{8, 8 * 2049}))) ==
          hex_of(known.oracle(column.list[0].first(1))) + hex_of(known.oracle(column.list[1].first(2049))));
    const std::vector<std::uint64_t> bits{8, 9};
    CHECK_REFUSED(BadArgument, hash(device(), known.function, messages.with_bit_lengths(bits)), "no multiple of 8");
    const auto records =
        Messages::records(device().upload(column.bytes), 2, 1500).with_bit_lengths(device().upload(bits));
    CHECK_REFUSED(BadArgument, hash(device(), known.function, records, device().allocate<std::uint8_t>(64)).check(),
                  "item 1 ");
    CHECK_REFUSED(BadArgument, Hasher(known.function).finish(0, 1), "takes whole bytes");
  }
}

TEST_CASE("aligned records are hashed, whichever of their blocks have padding") {
  for (const KnownHash& known : some_hashes()) {
    for (const std::size_t size : {64U, 128U, 144U, 272U, 1024U}) {
      CAPTURE(known.function.name(), size);
      const Column column(Sizes(19, size));
      CHECK((hash(device(), known.function, HostMessages::records(column.bytes, 19, size)) == column.digests(known)));
    }
  }
}

TEST_CASE("a column whose messages take equally long is not sorted") {
  Rig rig;
  const Device watched = rig.open();
  check_column(known_sha256(), Column({1, 300'000}), 0, watched);
  for (const std::size_t odd_one : {55U, 56U}) {
    Sizes sizes(10'000, 40);
    sizes[77] = odd_one;
    rig.launches.clear();
    check_column(known_sha256(), Column(sizes), 5, watched);
    CHECK(std::ranges::count(rig.launches, "hash_sort_jobs", &Rig::Launch::kernel) == (odd_one == 55 ? 0 : 1));
  }
}

TEST_CASE("long messages among short ones go to the host") {
  for (const KnownHash& known : {known_hmac(Bytes(5)), known_hmac(Bytes(5), 384), known_hmac_sha3(Bytes(5), 256),
                                 known_blake3(), known_cubehash({1, 1, 3, 1, 256})}) {
    const std::size_t longest_short = detail::longest_short_message(device(), known.function.plan());
    Sizes sizes(500, 20);
    sizes[1] = longest_short;
    sizes[7] = longest_short + 1;
    sizes[499] = 3 * longest_short;
    check_all_forms(known, Column(sizes));
  }
}

TEST_CASE("long messages take several launches on a device that is faster with them than the host") {
  const KnownHash known = known_cubehash({1, 1, 1, 1, 64});
  Rig rig;
  rig.entry.info.type = DeviceType::cpu;
  rig.entry.traits.operations_per_second = 1e15;
  const Device fast = rig.open();
  const std::size_t longest_short = detail::longest_short_message(fast, known.function.plan());
  Sizes sizes{7 * longest_short, 5};
  for (std::size_t i = 0; i < 40; ++i) sizes.push_back(longest_short + 1 + i * 997 % (2 * longest_short));
  check_column(known, Column(sizes), 1, fast);
  CHECK(std::ranges::count(rig.launches, "hash_messages", &Rig::Launch::kernel) > 7);
}

TEST_CASE("a batch larger than the memory budget streams from the host") {
  Rig rig;
  rig.settings.memory_limit = 1 << 19;
  const Device small = rig.open();
  Random random(4);
  Sizes sizes(6000);
  for (std::size_t& size : sizes) size = random.below(9000) >> random.below(8);
  const Column<std::uint64_t> column(sizes, 3);
  const KnownHash known = known_sha256();
  const Bytes expected = column.digests(known);
  CHECK((hash(small, known.function, column.list) == expected));
  const auto slice = HostMessages::column(column.bytes, std::span(column.offsets).subspan(1000));
  CHECK((hash(small, known.function, slice) == Bytes(expected.begin() + 32'000, expected.end())));
  const Column<> even(Sizes(9000, 100));
  CHECK((hash(small, known.function, HostMessages::records(even.bytes, 9000, 100)) == even.digests(known)));
}

TEST_CASE("strings are hashed directly, and digests may replace their messages") {
  const HashFunction sha256 = HashFunction::sha256();
  CHECK(hash(device(), sha256, std::list<std::string>{"abc"}) == openssl_sha256(bytes_of("abc")));
  Column<> column(Sizes(1000, 32));
  const Bytes expected = column.digests(known_sha256());
  const auto bytes = device().upload(column.bytes);
  hash(device(), sha256, Messages::records(bytes, 1000, 32), bytes).check();
  CHECK((device().download(bytes) == expected));
  CHECK_REFUSED(BadArgument, hash(device(), sha256, Messages::records(bytes, 1, 64), bytes.subview(1, 32)), "overlaps");
  hash(device(), sha256, HostMessages::records(column.bytes, 1000, 32), column.bytes);
  CHECK((column.bytes == expected));
}

TEST_CASE("bad offsets are refused, and on the device the other messages are hashed") {
  const HashFunction sha256 = HashFunction::sha256();
  const Bytes bytes = bytes_of("abcdefgh");
  for (const std::int32_t bad : {1, 9, -1}) {
    const std::vector<std::int32_t> offsets{0, 3, bad};
    const Guarded digests(Bytes(64, 7));
    const Verdict verdict =
        hash(device(), sha256, Messages::column(device().upload(bytes), device().upload(offsets)), digests.view());
    CHECK_REFUSED(BadArgument, verdict.check(), "item 1 of the batch is bad: its offsets go backwards or past the end");
    CHECK(hex_of(digests.content()) == hex_of(openssl_sha256(bytes_of("abc"))) + hex_of(Bytes(32, 7)));
    CHECK_REFUSED(BadArgument, hash(device(), sha256, HostMessages::column(bytes, offsets)), "item 1 ");
  }
  const auto capped = Messages::column(device().upload(bytes), device().upload(Limbs{0, 5}), 4);
  CHECK_REFUSED(BadArgument, hash(device(), sha256, capped, device().allocate<std::uint8_t>(32)).check(),
                "more than 4 bytes");
  const auto records = HostMessages::records(bytes, 2, 4);
  CHECK_REFUSED(BadArgument, hash(device(), sha256, records.with_bit_lengths(std::vector<std::uint64_t>{32, 33})),
                "item 1 ");
  CHECK_REFUSED(BadArgument, records.with_bit_lengths({}), "0 bit lengths for 2 messages");
  CHECK_REFUSED(BadArgument, HostMessages::records(bytes, 3, 3), "pass the end");
  CHECK_REFUSED(BadArgument, hash(device(), sha256, capped, {}), "the output has 0 bytes");
}

TEST_CASE("a Hasher takes pieces of any sizes, from the host and the device") {
  Random random(5);
  for (const KnownHash& known : some_hashes()) {
    const Bytes message = random.bytes(3000);
    const auto on_device = device().upload(message);
    Hasher hasher(known.function);
    for (std::size_t done = 0; done < message.size();) {
      const std::size_t size = std::min(random.below(400) >> random.below(6), message.size() - done);
      size % 3 == 0 ? hasher.update(device(), on_device.subview(done, size))
                    : hasher.update(std::span(message).subspan(done, size));
      done += size;
      CHECK(Hasher(hasher).finish() == known.oracle(std::span(message).first(done)));
    }
  }
}

TEST_CASE("names of hash functions are parsed, or refused with the cause") {
  CHECK(HashFunction::parse("SHA256d").name() == "sha256d");
  CHECK(HashFunction::parse("CubeHash8/1-256").name() == "cubehash80+8/1+80-256");
  CHECK(HashFunction::parse("cubehash16+16/32+32-512").digest_size() == 64);
  CHECK_REFUSED(BadArgument, HashFunction::parse("cubehash512"),
                "cubehash16/32-512, as in X11, and cubehash16+16/32+32-512");
  for (const char* name : {"", "md5", "cubehash", "cubehash16/32", "cubehash16/32-512x", "cubehash-1/32-512"}) {
    CHECK_REFUSED(BadArgument, HashFunction::parse(name), "is no hash function");
  }
  CHECK_REFUSED(BadArgument, HashFunction::parse("cubehash0/32-512"), "rounds that is 0");
  CHECK_REFUSED(BadArgument, HashFunction::parse("cubehash16/129-512"), "blocks of 129");
  CHECK_REFUSED(BadArgument, HashFunction::parse("cubehash16/32-12"), "digest of 12 bits");
  CHECK_REFUSED(LimitExceeded, HashFunction::parse("cubehash99999999999999999999/32-512"), "the limit is 65536");
}

void check_vector_file(const std::string& name, const HashFunction& function, std::size_t count) {
  CAPTURE(name);
  std::vector<Bytes> messages;
  std::vector<std::uint64_t> bits;
  std::string digests;
  for (const Record& record : read_records(name)) {
    messages.push_back(from_hex(record.at("Msg")));
    bits.push_back(std::stoul(record.at("Len")));
    digests += record.at("MD");
  }
  CHECK(messages.size() == (count + vector_step() - 1) / vector_step());
  CHECK((hash(device(), function, HostMessages(messages).with_bit_lengths(bits)) == from_hex(digests)));
}

TEST_CASE("the published SHA-2 and CubeHash vectors pass", "[vectors]") {
  if (!have_vectors()) return;
  check_vector_file("sha256/SHA256ShortMsg.rsp", HashFunction::sha256(), 65);
  check_vector_file("sha256/SHA256LongMsg.rsp", HashFunction::sha256(), 64);
  check_vector_file("sha512/SHA384ShortMsg.rsp", HashFunction::sha384(), 129);
  check_vector_file("sha512/SHA512ShortMsg.rsp", HashFunction::parse("SHA512"), 129);
  for (const std::string bits : {"224", "256", "512"}) {
    check_vector_file("cubehash/CubeHash16_32_" + bits + ".rsp", HashFunction::parse("cubehash16/32-" + bits), 2048);
  }
  check_vector_file("cubehash/CubeHash16+16_32+32_512.rsp", HashFunction::parse("cubehash16+16/32+32-512"), 256);
  const auto rows = read_table("cubehash/other_parameters.tsv");
  CHECK(rows.size() == 18);
  for (const auto& row : rows) {
    const auto function =
        HashFunction::parse("cubehash" + row[0] + '+' + row[1] + '/' + row[2] + '+' + row[3] + '-' + row[4]);
    CHECK(hex_of(hash(device(), function, std::array{from_hex(row[5] == "-" ? "" : row[5])})) == row[6]);
  }
}

TEST_CASE("NIST's Monte Carlo chains of SHA-256 and SHA-512 pass, side by side") {
  if (!have_vectors() || vector_step() != 1) return;
  const std::string bits = GENERATE("256", "512");
  const HashFunction function = HashFunction::parse("sha" + bits);
  const auto size = static_cast<std::ptrdiff_t>(function.digest_size());
  const auto records = read_records(fmt::format("sha{0}/SHA{0}Monte.rsp", bits));
  REQUIRE(records.size() == 101);
  std::vector<Bytes> windows;
  std::string expected;
  for (std::size_t i = 0; i < 100; ++i) {
    windows.push_back(from_hex(fmt::format("{0}{0}{0}", records[i].at(i == 0 ? "Seed" : "MD"))));
    expected += records[i + 1].at("MD");
  }
  Bytes digests;
  for (int step = 0; step < 1000; ++step) {
    digests = hash(device(), function, windows);
    for (std::size_t i = 0; i < windows.size(); ++i) {
      std::copy_n(&digests[function.digest_size() * i], size,
                  std::copy(windows[i].begin() + size, windows[i].end(), windows[i].begin()));
    }
  }
  CHECK((hex_of(digests) == expected));
}

}  // namespace
}  // namespace portakern::test
