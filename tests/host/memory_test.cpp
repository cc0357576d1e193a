#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

TEST_CASE("copies and zeroing keep to their views", "[tiny]") {
  Random random(1);
  for (const std::size_t size : {0U, 1U, 17U, 300U}) {
    const Bytes data = random.bytes(size);
    const Guarded<std::uint8_t> from(Bytes(size), 3);
    const Guarded<std::uint8_t> to(Bytes(size), 5);
    device().copy(data, from.view());
    device().copy(from.view(), to.view());
    device().zero(from.view());
    CHECK(to.content() == data);
    CHECK(from.content() == Bytes(size));
  }
}

TEST_CASE("zeroing a large view keeps to it at any alignment") {
  for (const std::size_t offset : {0U, 1U, 15U, 16U}) {
    for (const std::size_t size : {1U << 20, (1U << 20) + 1, (1U << 20) + 15}) {
      CAPTURE(offset, size);
      const Guarded<std::uint8_t> bytes(Bytes(size, 0xff), offset);
      device().zero(bytes.view());
      CHECK((bytes.content() == Bytes(size)));
    }
  }
}

TEST_CASE("zeroing goes on where the driver's fill does not reach") {
  Rig rig;
  rig.entry.traits.fill_reach = 100;
  const Device modest = rig.open();
  for (const std::size_t offset : {0U, 3U, 100U, 777U}) {
    for (const std::size_t size : {1U, 97U, 98U, 100U, 101U, 400U, 457U}) {
      CAPTURE(offset, size);
      Bytes data(offset + size + 5, 0xff);
      const auto buffer = modest.upload(data);
      modest.zero(buffer.subview(offset, size));
      std::ranges::fill(std::span(data).subspan(offset, size), 0);
      CHECK(modest.download(buffer) == data);
    }
  }
}

TEST_CASE("pageable memory goes through staging in pieces, and pinned memory does not") {
  Rig rig;
  const Device staged = rig.open();
  const Bytes data = Random(2).bytes((20 << 20) + 3);
  const auto pinned = staged.allocate_pinned<std::uint8_t>(data.size());
  std::ranges::copy(data, pinned.begin());
  const auto buffer = staged.upload(std::span(pinned).subspan(1));
  CHECK(rig.pinned_allocations == 1);
  CHECK(std::ranges::equal(staged.download(buffer), std::span(data).subspan(1)));
  CHECK(rig.pinned_allocations == 2);
  CHECK((staged.download(staged.upload(data)) == data));
}

TEST_CASE("a view refuses what does not fit it") {
  const auto buffer = device().allocate<std::uint8_t>(100);
  CHECK(buffer.subview(100).empty());
  CHECK(buffer.subview(4, 8).as<std::uint32_t>().size() == 2);
  CHECK_REFUSED(BadArgument, buffer.subview(101), "pass the end");
  CHECK_REFUSED(BadArgument, buffer.subview(2, ~std::size_t{0}), "pass the end");
  CHECK_REFUSED(BadArgument, buffer.subview(1, 8).as<std::uint32_t>(), "aligned to 4");
  CHECK_REFUSED(BadArgument, buffer.first(6).as<std::uint32_t>(), "no whole elements");
  CHECK_REFUSED(BadArgument, device().copy(Bytes(99), buffer), "99 bytes");
  CHECK_REFUSED(BadArgument, device().copy(buffer.first(50), buffer.subview(49, 50)), "overlaps");
  CHECK_REFUSED(LimitExceeded, device().allocate<std::uint32_t>(~std::size_t{0} / 2), "2^64");
  CHECK_REFUSED(LimitExceeded, device().allocate<std::uint8_t>(device().info().largest_buffer + 1), "largest");
}

TEST_CASE("a buffer that was moved from is empty") {
  auto buffer = device().allocate<std::uint32_t>(10);
  const View<std::uint32_t>& old_place = buffer;
  const auto moved = std::move(buffer);
  CHECK(moved.size() == 10);
  CHECK(device().download(old_place).empty());
}

TEST_CASE("the pool reuses freed memory and keeps to its budget") {
  Rig rig;
  rig.settings.memory_limit = 1 << 20;
  const Device limited = rig.open();
  for (std::size_t i = 0; i < 10; ++i) CHECK(limited.allocate<std::uint8_t>(100'000 + i).size() == 100'000 + i);
  CHECK(rig.allocations == 1);
  {
    const auto whole_budget = limited.allocate<std::uint8_t>(1 << 20);
    CHECK(rig.live_handles == 3);  // The idle block made room.
    CHECK_REFUSED(OutOfMemory, limited.allocate<std::uint8_t>(1), "PORTAKERN_MEMORY_LIMIT");
  }
  const auto odd = limited.allocate<std::uint8_t>(900'000);
  limited.trim();
  CHECK(rig.live_handles == 3);
}

TEST_CASE("a driver that is out of memory gets the idle blocks back") {
  Rig rig;
  const Device tight = rig.open();
  static_cast<void>(tight.allocate<std::uint8_t>(1000));
  rig.fault = Rig::Fault::out_of_memory;
  rig.failing_call = rig.calls + 1;
  const auto buffer = tight.allocate<std::uint8_t>(50'000);
  CHECK(rig.allocations == 3);
  CHECK(rig.live_handles == 3);
}

}  // namespace
}  // namespace portakern::test
