#include <fstream>

#include <portakern/hash.hpp>
#include <portakern/search.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

#define HASH "tests/lib/blake2s.cl"
#include "lib/hash/host_engine.hpp"

namespace portakern::test {
namespace {

detail::SourceFile file() {
  std::ifstream stream(HASH);
  static const std::string text(std::istreambuf_iterator<char>(stream), {});
  return {HASH, text};
}

HashFunction blake2s() {
  static const detail::HashKind kind{"blake2s", file, core::host_engine, nullptr, "", blake2s};
  return HashFunction({"blake2s", &kind, 32, 2000});
}

TEST_CASE("a hash with no padding, a last block of its own and a table works in every engine") {
  const KnownHash known{blake2s(), [](auto message) { return openssl_digest("BLAKE2S-256", message); }};
  Rig rig;
  rig.entry.traits.operations_per_item = 5000;  // Two blocks, so that states wait between launches.
  const Device strict = rig.open();
  const Bytes bytes = Random(1).bytes(400);
  const auto on_device = strict.upload(bytes);
  for (const std::size_t size : {0U, 1U, 63U, 64U, 65U, 127U, 128U, 129U, 192U, 400U}) {
    CAPTURE(size);
    const auto message = std::span(bytes).first(size);
    const Bytes expected = known.oracle(message);
    CHECK(Hasher(known.function).update(message.first(size / 2)).update(message.subspan(size / 2)).finish() ==
          expected);
    const auto digests = strict.allocate<std::uint8_t>(32 * 1000);
    hash(strict, known.function, Messages::records(on_device, 1000, size, 0), digests).check();
    CHECK(strict.download(digests.subview(32 * 999)) == expected);

    for (const bool before : {false, true}) {
      Puzzle puzzle{.function = known.function, .nonce = {NonceFormat::little_endian, 1}, .test = ZeroBits{2}};
      (before ? puzzle.prefix : puzzle.suffix).assign(message.begin(), message.end());
      std::vector<std::uint64_t> hits;
      search_all(strict, puzzle, {0, 50}, [&](const Hit& hit) { hits.push_back(hit.nonce); });
      CHECK(hits == plain_hits(puzzle, 0, 50, known));
    }
  }
}

}  // namespace
}  // namespace portakern::test
