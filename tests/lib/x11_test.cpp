#include <portakern/x11.hpp>

#include <algorithm>

#include <fmt/format.h>
#include <portakern/search.hpp>

#include "lib/hash/chain.hpp"
#include "lib/x11/stages.hpp"
#include "tests/support/columns.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

using Nonces = std::vector<std::uint64_t>;

constexpr detail::StageRun all_stages{X11Stage::blake, X11Stage::echo};

// Dash's first block.
constexpr std::string_view first_header =
    "010000000000000000000000000000000000000000000000000000000000000000000000c762a6567f3cc092f0684bb62b7e00a84890b990"
    "f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901";
constexpr std::string_view first_hash = "00000ffd590b1485b3caadc19b22e6379c733355108f107a430458cdf3407ab6";

std::string as_explorers_show(const Bytes& digest) { return hex_of(Bytes(digest.rbegin(), digest.rend())); }

HashFunction blake512() { return HashFunction(detail::first_stage_of(HashFunction::x11().plan())); }

void check_on_both_sides(const HashFunction& function, const Bytes& message, std::string_view digest) {
  CAPTURE(message.size());
  CHECK(hex_of(Hasher(function).update(message).finish()) == digest);
  CHECK(hex_of(hash(device(), function, std::array{message})) == digest);
}

void check_stage(X11Stage stage, Bytes slot, std::string_view digest) {
  CAPTURE(detail::text_of(stage).name);
  const auto on_device = device().upload(slot);
  x11_stage(device(), stage, on_device);
  CHECK(hex_of(device().download(on_device)) == digest);
  detail::run_on_host({stage, stage}, slot);
  CHECK(hex_of(slot) == digest);
}

void check_nonce_is_found(Bytes header, std::string_view block_hash, std::uint64_t before) {
  std::uint64_t nonce = 0;
  for (int i = 0; i < 4; ++i, header.pop_back()) nonce = nonce << 8 | header.back();
  header.resize(80);
  const auto hit = search(device(), dash_puzzle(header), {nonce - before, before + 2});
  CHECK(hit.value_or(Hit()).nonce == nonce);
  CHECK(as_explorers_show(hit.value_or(Hit()).digest) == block_hash);
}

void check_against_plain_loop(const Device& on, const Puzzle& puzzle, std::uint64_t from, std::uint64_t count) {
  CAPTURE(puzzle.prefix.size(), puzzle.nonce.format, puzzle.suffix.size(), puzzle.test.index());
  const Nonces expected = plain_hits(puzzle, from, count, x11_on_host());
  CHECK(!expected.empty());
  Nonces found;
  search_all(on, puzzle, {from, count}, [&](const Hit& hit) { found.push_back(hit.nonce); });
  CHECK(found == expected);
}

// It has slots for 2048 messages.
Device small_device() {
  static Rig rig;
  rig.settings.memory_limit = 1 << 20;
  return rig.open();
}

TEST_CASE("X11 gives the hash of Dash's first block", "[tiny]") {
  const auto header = device().upload(from_hex(first_header));
  const Guarded digest(Bytes(32), 3);
  hash(device(), HashFunction::x11(), Messages::records(header, 1, 80), digest.view()).check();
  CHECK(as_explorers_show(digest.content()) == first_hash);
}

TEST_CASE("X11 and its first stage give their published digests") {
  check_on_both_sides(HashFunction::parse("X11"), {},
                      "51b572209083576ea221c27e62b4e22063257571ccb6cc3dc3cd17eb67584eba");
  check_on_both_sides(HashFunction::x11(), bytes_of("The quick brown fox jumps over the lazy dog"),
                      "534536a4e4f16b32447f02f77200449dc2f23b532e3d9878fe111c9de666bc5c");
  check_on_both_sides(blake512(), Bytes(144),
                      "313717d608e9cf758dcb1eb0f0c3cf9fc150b2d500fb33f51c52afc99d358a2f"
                      "1374b8a38bba7974e7f6ef79cab16f22ce1e649d6e01ad9589c213045d545dde");
  check_nonce_is_found(from_hex(first_header), first_hash, 300);
  CHECK_REFUSED(BadArgument, dash_puzzle(Bytes(79)), "the Dash header has 79 bytes");
}

TEST_CASE("X11's first stage gives all of BLAKE's known answers, and each stage that of 64 bytes", "[vectors]") {
  if (!have_vectors()) return;
  const auto records = read_records("x11/blake512.rsp");
  CHECK(!records.empty());
  for (const Record& record : records) {
    Bytes message = from_hex(record.at("Msg"));
    message.resize(std::stoul(record.at("Len")) / 8);
    check_on_both_sides(blake512(), message, record.at("MD"));
  }
  for (const X11Stage stage : all_stages.stages()) {
    // As lines, since the slow checks would skip this record.
    auto lines = read_table(fmt::format("x11/{}512.rsp", detail::text_of(stage).name));
    const auto record = std::ranges::find(lines, std::vector<std::string>{"Len = 512"});
    REQUIRE(lines.end() - record > 2);
    check_stage(stage, from_hex(record[1].at(0).substr(6)), record[2].at(0).substr(5));
  }
}

TEST_CASE("X11 gives each stage's digest of Dash headers", "[vectors]") {
  if (!have_vectors()) return;
  const auto records = read_records("x11/dash_x11_stages.txt");
  CHECK(!records.empty());
  for (const Record& record : records) {
    std::string digest = record.at("blake");
    check_on_both_sides(blake512(), from_hex(record.at("header")), digest);
    for (const X11Stage stage : detail::StageRun{X11Stage::bmw, X11Stage::echo}.stages()) {
      const Bytes slot = from_hex(digest);
      digest = record.at(std::string(detail::text_of(stage).name));
      check_stage(stage, slot, digest);
    }
    check_on_both_sides(HashFunction::x11(), from_hex(record.at("header")), digest.substr(0, 64));
  }
}

TEST_CASE("X11 gives the hashes of real Dash headers, and finds their nonces again", "[vectors]") {
  if (!have_vectors()) return;
  const auto rows = read_table("chains/dash_headers.tsv");
  REQUIRE(rows.size() == 100);
  std::vector<Bytes> headers;
  Bytes expected;
  for (const auto& row : rows) {
    headers.push_back(from_hex(row.at(0)));
    std::ranges::reverse_copy(from_hex(row.at(1)), std::back_inserter(expected));
  }
  CHECK((hash(device(), HashFunction::x11(), headers) == expected));
  for (std::size_t i = 0; i < rows.size(); i += vector_step()) check_nonce_is_found(headers[i], rows[i].at(1), i);
}

TEST_CASE("each stage of X11 hashes every slot, at any alignment and in host memory") {
  Random random(1);
  for (const X11Stage stage : all_stages.stages()) {
    CAPTURE(detail::text_of(stage).name);
    Bytes slots = random.bytes(std::size_t{64} * 275);
    std::fill_n(slots.begin(), 64, 0);
    std::fill_n(slots.end() - 64, 64, 0xff);
    Bytes expected = slots;
    for (std::size_t at = 0; at < slots.size(); at += 64)
      detail::run_on_host({stage, stage}, std::span(expected).subspan(at, 64));
    const Guarded on_device(slots, random.below(16));
    x11_stage(device(), stage, on_device.view());
    CHECK((on_device.content() == expected));
    x11_stage(device(), stage, slots);
    CHECK((slots == expected));
  }
  Bytes odd(65);
  CHECK_REFUSED(BadArgument, x11_stage(device(), X11Stage::jh, odd), "65 bytes");
  CHECK_REFUSED(BadArgument, x11_stage(device(), static_cast<X11Stage>(11), std::span(odd).first(64)), "11 is no");
}

TEST_CASE("X11 hashes every length up to three blocks, and long messages") {
  Sizes sizes{700'000};
  for (std::size_t size = 0; size <= 260; ++size) sizes.push_back(size);
  check_all_forms(x11_on_host(), Column<std::int64_t>(sizes, 5));
}

TEST_CASE("X11 works in turns where memory is short, and keeps to bad items, nulls and bit lengths") {
  const Device small = small_device();
  constexpr std::size_t count = 2100;
  constexpr std::size_t null = 1500;
  constexpr std::size_t bad = 2000;
  const Column column(Sizes(count, 5));
  Bytes expected = column.digests(x11_on_host());
  const auto bytes = small.upload(column.bytes);
  const Guarded digests(Bytes(32 * count, 1), 1, small);
  hash(small, HashFunction::x11(), Messages::records(bytes, count, 5), digests.view()).check();
  CHECK((digests.content() == expected));

  Bytes validity(count / 8 + 2, 0xff);
  validity[(null + 3) / 8] = 0xff ^ 1 << (null + 3) % 8;
  std::vector<std::uint64_t> bits(count, 40);
  bits[bad] = 39;
  bits.back() = 8;
  std::fill_n(&expected[32 * null], 32, 0);
  std::ranges::copy(x11_on_host().oracle(column.list.back().first(1)), expected.end() - 32);
  const auto messages = Messages::column(bytes, small.upload(column.offsets))
                            .with_validity(small.upload(validity), 3)
                            .with_bit_lengths(small.upload(bits));
  CHECK_REFUSED(BadArgument, hash(small, HashFunction::x11(), messages, digests.view()).check(), "item 2000 ");
  CHECK((digests.content() == expected));

  Puzzle puzzle = dash_puzzle(Bytes(80), {{3}});
  const auto candidates = make_searcher(small, puzzle)->find(7, count);
  CHECK(candidates == plain_hits(puzzle, 7, count, x11_on_host()));
}

TEST_CASE("a search with X11 takes any layout and any test") {
  Random random(2);
  const std::array formats{NonceFormat::big_endian, NonceFormat::little_endian, NonceFormat::decimal, NonceFormat::hex};
  Puzzle puzzle{.function = HashFunction::x11(), .test = ZeroBits{2}};
  for (const std::size_t prefix : {0U, 105U, 106U, 107U, 123U, 124U, 126U, 128U, 253U}) {
    puzzle.prefix = random.bytes(prefix);
    puzzle.nonce = {formats.at(prefix % 4), 5};
    puzzle.suffix = random.bytes(prefix > 125 ? prefix : 0);
    check_against_plain_loop(device(), puzzle, 99'990, 40);
  }
  const Bytes digest = x11_on_host().oracle(plain_message(puzzle, 77));
  for (const auto& test :
       std::vector<decltype(puzzle.test)>{Target{digest, true}, BitcoinTarget{{9}}, AmoveoScore{900}}) {
    puzzle.test = test;
    check_against_plain_loop(device(), puzzle, 0, 300);
  }
}

TEST_CASE("a Merkle tree may have X11 for its hash") {
  const std::vector<Bytes> leaves{Random(1).bytes(32), Random(2).bytes(32), Random(3).bytes(32)};
  for (const MerkleScheme scheme : {MerkleScheme::plain, MerkleScheme::rfc6962}) {
    std::vector<Bytes> hashes = leaves;
    for (Bytes& leaf : hashes) leaf = plain_merkle_leaf(scheme, leaf, x11_on_host());
    CHECK(hex_of(merkle_root(device(), MerkleFunction(scheme, HashFunction::x11()), HostMessages(leaves))) ==
          hex_of(plain_merkle_root(scheme, hashes, x11_on_host())));
  }
}

}  // namespace
}  // namespace portakern::test
