#include <portakern/search.hpp>

#include <algorithm>

#include "lib/recipes.hpp"
#include "lib/search/candidates.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

using Nonces = std::vector<std::uint64_t>;
constexpr std::uint64_t last_nonce = ~std::uint64_t{0};
constexpr std::array formats{NonceFormat::big_endian, NonceFormat::little_endian, NonceFormat::decimal,
                             NonceFormat::hex};

Puzzle random_amoveo(std::uint64_t seed, std::uint32_t difficulty) {
  return amoveo_puzzle(Random(seed).bytes(32), Random(~seed).bytes(15), difficulty);
}

Nonces all_hits(const SearchDevices& devices, const Puzzle& puzzle, const NonceRange& range,
                const KnownHash& hash = known_sha256()) {
  Nonces nonces;
  bool digests_right = true;
  search_all(devices, puzzle, range, [&](const Hit& hit) {
    nonces.push_back(hit.nonce);
    digests_right =
        digests_right && hit.message == plain_message(puzzle, hit.nonce) && hit.digest == hash.oracle(hit.message);
  });
  CHECK(digests_right);
  return nonces;
}

void check_against_plain_loop(Puzzle puzzle, std::uint64_t from, std::uint64_t count,
                              const KnownHash& hash = known_sha256(), const SearchDevices& devices = device()) {
  puzzle.function = hash.function;
  CAPTURE(hash.function.name(), puzzle.prefix.size(), puzzle.nonce.format, puzzle.nonce.bytes, puzzle.suffix.size(),
          from, count);
  const Nonces expected = plain_hits(puzzle, from, count, hash);
  CHECK((all_hits(devices, puzzle, {from, count}, hash) == expected));
  const auto lowest = search(devices, puzzle, {from, count});
  REQUIRE(lowest.has_value() == !expected.empty());
  if (lowest) CHECK(lowest->nonce == expected.front());
}

TEST_CASE("a full hit buffer is reported, and not written past", "[tiny]") {
  const Puzzle puzzle = random_amoveo(5, 0);
  const detail::CheckedPuzzle checked(puzzle);
  detail::DeviceSearcher searcher(detail::Program(device(), detail::search_recipes(*puzzle.function.plan().kind).at(1)),
                                  checked, 3);
  CHECK(searcher.find(0xffffffff, 3) == Nonces{0xffffffff, 0x100000000, 0x100000001});
  CHECK_FALSE(searcher.find(0, 5).has_value());
}

TEST_CASE("an exact target is met by that digest alone, also if it is shorter than a word") {
  for (const KnownHash& hash : {known_sha256(), known_cubehash({1, 3, 7, 2, 8})}) {
    Puzzle puzzle{hash.function, bytes_of("pin "), {NonceFormat::decimal}};
    Bytes wanted = hash.oracle(plain_message(puzzle, 1234));
    for (int changes = 0; changes < 2; ++changes, ++wanted.back()) {
      puzzle.test = Target{wanted, true};
      Nonces expected;
      for (std::uint64_t nonce = 1000; nonce < 3000; ++nonce) {
        if (hash.oracle(plain_message(puzzle, nonce)) == wanted) expected.push_back(nonce);
      }
      CHECK(all_hits(device(), puzzle, {1000, 2000}, hash) == expected);
    }
  }
}

TEST_CASE("every encoding at every place of a block gives the hits of a plain loop") {
  Random random(1);
  const std::array hashes{known_sha256(), known_sha256d(), known_cubehash({2, 2, 32, 3, 256}),
                          known_cubehash({1, 3, 7, 2, 16}), known_hmac(Bytes(9), 384)};
  for (const KnownHash& hash : hashes) {
    for (const NonceFormat format : formats) {
      for (std::size_t place = 0; place < (hash.function.digest_size() == 2    ? 14
                                           : hash.function.digest_size() == 48 ? 130
                                                                               : 66);
           ++place) {
        const auto bytes = static_cast<unsigned>(1 + random.below(8));
        const Puzzle puzzle{.prefix = random.bytes(place + 64 * random.below(3)),
                            .nonce = {format, bytes},
                            .suffix = random.bytes(random.below(2) * random.below(140)),
                            .test = ZeroBits{2}};
        const std::uint64_t last = random.word() >> (64 - 8 * bytes);
        const std::uint64_t count = 1 + std::min<std::uint64_t>(last, 40);
        check_against_plain_loop(puzzle, last - count + 1, count, hash);
      }
    }
  }
}

TEST_CASE("the nonce may lie across the end of any hash's block") {
  for (const KnownHash& hash :
       {known_sha512(), known_sha3(256), known_hmac_sha3(Bytes(3), 512), known_keccak256(), known_blake3(3)}) {
    const std::size_t block = hash.function.plan().block_bytes();
    for (std::size_t prefix = 2 * block - 10; prefix <= 2 * block; ++prefix) {
      const Puzzle puzzle{.prefix = Random(prefix).bytes(prefix),
                          .nonce = {formats.at(prefix % 4), 5},
                          .suffix = Bytes(prefix % 3 * 70),
                          .test = ZeroBits{2}};
      check_against_plain_loop(puzzle, 99'990, 30, hash);
    }
  }
}

TEST_CASE("each test gives the hits of a plain loop") {
  Random random(2);
  for (const KnownHash& hash : {known_sha256(), known_sha256d(), known_hmac(Bytes(3)),
                                known_cubehash({1, 1, 128, 4, 256}), known_keccak256(), known_blake3()}) {
    Target target{random.bytes(32)};
    target.bytes[0] = 3;
    BitcoinTarget bitcoin;
    std::ranges::copy(target.bytes, bitcoin.bytes.begin());
    Puzzle puzzle{.prefix = random.bytes(76), .nonce = {NonceFormat::little_endian, 4}};
    for (const auto& test : std::vector<decltype(puzzle.test)>{ZeroBits{7}, target, bitcoin, AmoveoScore{1400}}) {
      puzzle.test = test;
      check_against_plain_loop(puzzle, 0xffffffff - 2999, 3000, hash);
    }
  }
}

TEST_CASE("a search crosses each carry and each new digit, and ends at the last nonce") {
  for (const NonceFormat format : formats) {
    for (const std::size_t prefix_size : {47U, 58U, 64U}) {
      const Puzzle puzzle{.prefix = Random(3).bytes(prefix_size), .nonce = {format}, .test = ZeroBits{2}};
      check_against_plain_loop(puzzle, 0, 1100);
      const std::uint64_t radix = format == NonceFormat::decimal ? 10 : 16;
      for (std::uint64_t power = radix * radix; power <= last_nonce / radix;) {
        power *= radix;
        check_against_plain_loop(puzzle, power - 21, 50);
      }
      check_against_plain_loop(puzzle, 7'300'000'000 - 21, 50);
      CHECK(all_hits(device(), puzzle, {last_nonce - 99}) == plain_hits(puzzle, last_nonce - 99, 100));
    }
  }
  const Puzzle short_nonce{.nonce = {NonceFormat::big_endian, 1}, .test = ZeroBits{1}};
  CHECK(all_hits(device(), short_nonce, {}) == plain_hits(short_nonce, 0, 256));
}

TEST_CASE("the longest prefix and suffix are searched") {
  const Bytes longest = Random(4).bytes(Puzzle::max_part_size);
  const Puzzle puzzle{.prefix = longest, .nonce = {NonceFormat::decimal}, .suffix = longest, .test = ZeroBits{2}};
  check_against_plain_loop(puzzle, 95, 12);
  check_against_plain_loop(puzzle, 95, 12, known_cubehash({1, 1, 50, 1, 64}));
  check_against_plain_loop(puzzle, 95, 12, known_blake3());
}

TEST_CASE("items that try many nonces each lose none") {
  // Only a long piece gives an item many turns. It is checked against short ones, which the plain loop checks.
  const auto check = [](Puzzle puzzle, std::uint64_t from) {
    const bool is_gpu = device().info().type == DeviceType::gpu;
    if (!std::holds_alternative<BitcoinTarget>(puzzle.test)) puzzle.test = ZeroBits{is_gpu ? 16U : 10U};
    const detail::CheckedPuzzle checked(puzzle);
    detail::DeviceSearcher searcher(device(), checked);
    const auto short_count = static_cast<std::uint32_t>(searcher.width() * 140);
    Nonces in_pieces;
    for (std::uint64_t i = 0; i < 30; ++i)
      std::ranges::copy(searcher.find(from + i * short_count, short_count).value_or(Nonces()),
                        std::back_inserter(in_pieces));
    CHECK(!in_pieces.empty());
    CHECK((searcher.find(from, 30 * short_count) == in_pieces));
    Nonces in_fewer;
    for (std::uint64_t i = 0; i < 10; ++i)
      std::ranges::copy(searcher.find(from + 3 * i * short_count, 3 * short_count).value_or(Nonces()),
                        std::back_inserter(in_fewer));
    CHECK((in_fewer == in_pieces));
  };
  check(random_amoveo(4, 0), (std::uint64_t{1} << 32) - 12'345);
  check(bitcoin_puzzle(Random(5).bytes(80), {{0, 8}}), 12'345);
  for (const NonceFormat format : formats) {
    for (const std::size_t prefix_size : {55U, 64U})
      check({.prefix = Bytes(prefix_size), .nonce = {format}}, 1'000'012'345);
  }
}

TEST_CASE("a target that nearly every nonce meets loses no hit") {
  check_against_plain_loop(random_amoveo(5, 0), 0, 40'000);
}

TEST_CASE("a score equal to the difficulty is no hit, a digest equal to the target is one, at both ends of the range") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    for (const std::uint64_t nonce : {std::uint64_t{0}, last_nonce}) {
      Puzzle puzzle = random_amoveo(seed, 0);
      Bytes digest = openssl_sha256(plain_message(puzzle, nonce));
      const auto is_hit = [&](const auto& test) {
        puzzle.test = test;
        return all_hits(device(), puzzle, {nonce, 1}) == Nonces{nonce};
      };
      CHECK_FALSE(is_hit(AmoveoScore{amoveo_score(digest)}));
      CHECK(is_hit(AmoveoScore{amoveo_score(digest) - 1}));
      CHECK(is_hit(Target{digest}));
      if (digest.back()-- > 0) CHECK_FALSE(is_hit(Target{digest}));
    }
  }
}

TEST_CASE("the nonce of each real Amoveo block and Bitcoin header is found again", "[vectors]") {
  if (!have_vectors()) return;
  const std::uint64_t window = 100'000 / vector_step();
  const auto blocks = read_table("chains/amoveo_blocks.tsv");
  REQUIRE(blocks.size() == 10);
  for (const auto& block : blocks) {
    const std::uint64_t nonce = std::stoull(block.at(5).substr(30), nullptr, 16);
    const Puzzle puzzle = amoveo_puzzle(from_hex(block.at(4)), from_hex(block.at(5).substr(0, 30)),
                                        static_cast<std::uint32_t>(std::stoul(block.at(2))));
    std::string digest;
    search_all(device(), puzzle, {nonce - window, 2 * window}, [&](const Hit& hit) {
      if (hit.nonce == nonce) digest = hex_of(hit.digest);
    });
    CHECK(digest == block.at(6));
  }
  const auto headers = read_table("chains/bitcoin_headers.tsv");
  REQUIRE(headers.size() > 10);
  for (std::size_t i = 0; i < headers.size(); i += headers.size() / 10) {
    const Bytes header = from_hex(headers[i].at(1));
    const std::uint64_t nonce = std::stoul(hex_of(Bytes(header.rbegin(), header.rbegin() + 4)), nullptr, 16);
    const Hit hit = search(device(), bitcoin_puzzle(header), {nonce - std::min(nonce, window)}).value_or(Hit());
    CHECK(hit.message == header);
    CHECK(hex_of(Bytes(hit.digest.rbegin(), hit.digest.rend())) == headers[i].at(2));
  }
}

TEST_CASE("a header's bits field is decoded, or refused") {
  const auto target_for = [](const std::string& field) {
    return hex_of(
        std::get<BitcoinTarget>(bitcoin_puzzle(from_hex(std::string(144, '0') + field + "00000000")).test).bytes);
  };
  CHECK(target_for("ffff001d") == "00000000ffff" + std::string(52, '0'));
  CHECK(target_for("ffff7f20") == "7fffff" + std::string(58, '0'));
  CHECK(target_for("56341202") == std::string(60, '0') + "1234");
  for (const char* bad : {"00000000", "56349204", "56341221", "56340001"})
    CHECK_REFUSED(BadArgument, target_for(bad), "no target");
}

TEST_CASE("Bitcoin's kind of target is made of 32 bytes, and of no other count") {
  const Bytes bytes = Random(1).bytes(32);
  CHECK(hex_of(BitcoinTarget::from_bytes(bytes).bytes) == hex_of(bytes));
  for (const std::size_t size : {0U, 31U, 33U})
    CHECK_REFUSED(BadArgument, BitcoinTarget::from_bytes(Bytes(size)), "must have 32");
}

TEST_CASE("several devices give what one gives, also if some fail") {
  const Puzzle puzzle{.prefix = Bytes(64), .nonce = {NonceFormat::decimal}, .test = ZeroBits{3}};
  Rig sound;
  check_against_plain_loop(puzzle, 0, 30'000, known_sha256(), std::vector{device(), sound.open(), device()});

  Rig lost;
  Rig lying;
  SearchDevices devices(std::vector{lost.open(), lying.open()});
  CHECK(search(devices.devices[1], puzzle));
  lying.flips_bits = true;
  lost.fault = Rig::Fault::lost_device;
  lost.failing_call = 60;
  std::vector<Device> failed;
  devices.on_failure = [&](const Device& device, const Error&) { failed.push_back(device); };
  const Puzzle hard{.prefix = Bytes(64), .nonce = {NonceFormat::decimal}, .test = ZeroBits{14}};
  CHECK_THROWS_AS(search_all(devices, hard, {}, [](const Hit&) {}), DeviceFailed);
  CHECK(failed.size() == 1);

  lost.failing_call = lost.calls + 25;
  devices.devices = {lost.open(), sound.open()};
  CHECK((all_hits(devices, puzzle, {0, 60'000}) == plain_hits(puzzle, 0, 60'000)));
}

TEST_CASE("new work compiles nothing") {
  Rig rig;
  const Device counted = rig.open();
  for (std::uint64_t seed = 0; seed < 5; ++seed)
    CHECK(search(counted, random_amoveo(seed, static_cast<std::uint32_t>(300 * seed)), {seed << 40}));
  CHECK(rig.compiles == 1);
}

TEST_CASE("a search reports its progress and can be stopped") {
  const Puzzle hopeless = random_amoveo(6, 60'000);
  std::stop_source stopper;
  std::vector<double> reports;
  const Control control{stopper.get_token(), [&](double done, double total) {
                          reports.push_back(done / total);
                          if (done > 10'000) stopper.request_stop();
                        }};
  CHECK_THROWS_AS(search(device(), hopeless, {}, control), Stopped);
  CHECK((reports.front() == 0 && reports.back() > 0 && std::is_sorted(reports.begin(), reports.end())));
  CHECK_FALSE(search(device(), hopeless, {5, 100'000}, {.progress = control.progress}));
  CHECK(reports.back() == 1);
}

TEST_CASE("a bad puzzle or range is refused, and an empty range has no hit") {
  const Puzzle one_byte{.nonce = {NonceFormat::big_endian, 1}};
  CHECK_REFUSED(BadArgument, search(device(), {.nonce = {NonceFormat::big_endian, 9}}), "1 to 8");
  CHECK_REFUSED(LimitExceeded, search(device(), {.suffix = Bytes(65537)}), "the suffix has 65537 bytes");
  CHECK_REFUSED(BadArgument, search(device(), {.test = ZeroBits{257}}), "only 256 bits");
  CHECK_REFUSED(BadArgument, search(device(), {.test = Target{Bytes(31)}}), "the target has 31 bytes");
  CHECK_REFUSED(BadArgument, search(device(), one_byte, {256}), "passes 255");
  CHECK_REFUSED(BadArgument, search(device(), one_byte, {1, 256}), "passes 255");
  CHECK_REFUSED(BadArgument, search(device(), {}, {last_nonce, 2}), "passes");
  CHECK_REFUSED(BadArgument, search(std::vector<Device>(), {}), "at least one device");
  CHECK_REFUSED(BadArgument, amoveo_puzzle(Bytes(31), Bytes(15), 0), "must have 32");
  CHECK_FALSE(search(device(), {}, {0, 0}));
}

}  // namespace
}  // namespace portakern::test
