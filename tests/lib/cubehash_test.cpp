#include <portakern/cubehash.hpp>

#include <algorithm>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/vectors.hpp"

namespace portakern::test {
namespace {

Bytes with_slots_hashed(Bytes slots, const std::set<std::size_t>& which) {
  for (const std::size_t index : which) {
    const auto slot = std::span(slots).subspan(64 * index, 64);
    std::ranges::copy(plain_cubehash(slot), slot.begin());
  }
  return slots;
}

void check_all_slots(std::size_t count, std::size_t offset) {
  CAPTURE(count, offset);
  Bytes slots = Random(count).bytes(64 * count);
  std::set<std::size_t> all;
  while (all.size() < count) all.insert(all.size());
  const Bytes expected = with_slots_hashed(slots, all);
  const Guarded on_device(slots, offset);
  x11_cubehash(device(), on_device.view());
  CHECK((on_device.content() == expected));
  x11_cubehash(device(), slots);
  CHECK((slots == expected));
}

TEST_CASE("the CubeHash oracle gives the published digest of the empty message") {
  CHECK(hex_of(plain_cubehash({})) ==
        "4a1d00bbcfcb5a9562fb981e7f7db3350fe2658639d948b9d57452c22328bb32"
        "f468b072208450bad5ee178271408be0b16e5633ac8a1e3cf9864cfbfc8e043a");
}

TEST_CASE("X11 hashes a few slots", "[tiny]") {
  check_all_slots(0, 0);
  check_all_slots(3, 1);
}

TEST_CASE("X11 hashes any count of slots at any alignment, and nothing beside them") {
  for (const std::size_t count : {1U, 7U, 8U, 15U, 16U, 17U, 255U, 256U, 257U, 5000U}) check_all_slots(count, 0);
  for (std::size_t offset = 1; offset <= 16; ++offset) check_all_slots(19, offset);
}

TEST_CASE("X11 gives the CubeHash stage of 400 Dash blocks", "[vectors]") {
  if (!have_vectors()) return;
  std::string inputs;
  std::string outputs;
  for (const auto& row : read_table("chains/dash_x11_cubehash_stage.tsv")) {
    inputs += row.at(1);
    outputs += row.at(2);
  }
  const auto slots = device().upload(from_hex(inputs));
  REQUIRE(slots.size() == 400 * 64);
  x11_cubehash(device(), slots);
  CHECK((hex_of(device().download(slots)) == outputs));
}

TEST_CASE("a nonce list may wrap past 2^32 and repeat a nonce, and its first bad item is named", "[tiny]") {
  const Bytes slots = Random(1).bytes(std::size_t{64} * 5);
  const Guarded on_device(slots, 2);
  const Guarded nonces(Limbs{1, 0xfffffffe, 3, 1, 0xfffffffd, 2}, 1);
  const Verdict verdict = x11_cubehash(device(), nonces.view(), 0xfffffffe, on_device.view());
  CHECK_REFUSED(BadArgument, verdict.check(), "item 2 ");
  CHECK(on_device.content() == with_slots_hashed(slots, {0, 3, 4}));
}

TEST_CASE("a nonce list hashes the slots that it names, each once") {
  Random random(2);
  for (const std::size_t count : {0U, 1U, 16U, 17U, 1000U}) {
    const Bytes slots = random.bytes(std::size_t{64} * 700);
    const std::uint32_t start = 0xffffff00;
    Limbs nonces(count);
    std::set<std::size_t> named;
    for (std::uint32_t& nonce : nonces)
      nonce = start + static_cast<std::uint32_t>(*named.insert(random.below(700)).first);
    const Guarded on_device(slots);
    x11_cubehash(device(), device().upload(nonces), start, on_device.view()).check();
    CHECK((on_device.content() == with_slots_hashed(slots, named)));
  }
}

TEST_CASE("X11 refuses part of a slot, a list among the slots, and a nonce without slots") {
  const auto buffer = device().upload(Bytes(128));
  Bytes odd(65);
  CHECK_REFUSED(BadArgument, x11_cubehash(device(), odd), "65 bytes");
  CHECK_REFUSED(BadArgument, x11_cubehash(device(), buffer.first(63)), "63 bytes");
  CHECK_REFUSED(BadArgument, x11_cubehash(device(), buffer.first(4).as<std::uint32_t>(), 0, buffer), "list overlaps");
  CHECK_REFUSED(BadArgument, x11_cubehash(device(), buffer.as<std::uint32_t>(), 0, {}).check(), "item 0 ");
}

}  // namespace
}  // namespace portakern::test
