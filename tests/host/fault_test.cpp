#include <optional>

#include <portakern/portakern.hpp>

#include "lib/recipes.hpp"
#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

// Returns whether the job got as far as the failing call.
bool survives_fault(Job job_is_right, Rig::Fault fault, std::size_t failing_call) {
  CAPTURE(fault, failing_call);
  Rig rig;
  // A sealed stream holds a whole segment.
  rig.settings.memory_limit = job_is_right == small_sealing_is_right ? 1 << 22 : 1 << 19;
  rig.fault = fault;
  rig.failing_call = failing_call;
  bool reached = false;
  {
    const Device faulty = rig.open();
    try {
      const bool right = job_is_right(faulty, 1);
      REQUIRE(right);
    } catch (const OutOfMemory&) {
      REQUIRE(fault == Rig::Fault::out_of_memory);
    } catch (const DeviceFailed&) {
      REQUIRE(fault != Rig::Fault::out_of_memory);
    }
    reached = rig.calls >= failing_call;
    if (reached && fault == Rig::Fault::lost_device) {
      REQUIRE_THROWS_AS(job_is_right(faulty, 2), DeviceFailed);
    } else if (reached) {
      REQUIRE(job_is_right(faulty, 2));
    }
  }
  REQUIRE(rig.live_handles == 0);
  return reached;
}

TEST_CASE(
    "a fault at any call of a job is a typed error, leaks nothing, and leaves the device usable unless it is lost") {
  const auto fault = GENERATE(Rig::Fault::out_of_memory, Rig::Fault::failure, Rig::Fault::lost_device);
  for (const Job job : all_jobs) {
    std::size_t call = 1;
    while (survives_fault(job, fault, call)) ++call;
    CHECK(call > 100);
  }
}

TEST_CASE("a device that returns wrong bits is stopped by each known answer, and nothing is cached") {
  const Folder cache;
  Rig rig;
  rig.settings.cache_folder = cache.path();
  rig.flips_bits = true;
  const Device wrong = rig.open();
  for (const detail::Recipe& recipe : detail::all_recipes()) {
    CHECK_REFUSED(DeviceFailed, detail::Program(wrong, recipe), "wrong known answer");
  }
  CHECK(cache.names().empty());
}

TEST_CASE("a device that goes wrong in a search is found out") {
  Rig rig;
  const Device failing = rig.open();
  const Puzzle puzzle = amoveo_puzzle(Bytes(32), Bytes(15), 4 * 256);
  CHECK(search(failing, puzzle, {0, 1000}));
  rig.flips_bits = true;
  CHECK_REFUSED(DeviceFailed, search(failing, puzzle, {0, 1000}), "a hit that is none");
}

TEST_CASE("products and powers fall back to smaller plans when other programs hold most of the memory") {
  constexpr std::size_t limbs = 1 << 17;
  Rig rig;
  const Device crowded = rig.open();
  prepare(crowded, {"integer", "modular"});
  const auto ones = crowded.upload(Limbs(limbs, ~0U));
  const auto square = crowded.allocate<std::uint32_t>(2 * limbs);
  const auto powers = crowded.upload(Limbs(limbs / 4, 3));
  crowded.trim();
  rig.driver_memory = 2 << 20;  // The square's own transforms take 3 MiB, and the powers' workspace 8.

  limbs::multiply(crowded, ones, ones, square);
  Limbs expected(2 * limbs, ~0U);
  std::fill_n(expected.begin(), limbs, 0);
  expected[0] = 1;
  expected[limbs] = ~1U;
  CHECK((crowded.download(square) == expected));
  powmod(crowded, {powers, 1}, {crowded.upload(Limbs{4}), 1}, {crowded.upload(Limbs{7}), 1}, powers).check();
  CHECK((crowded.download(powers) == Limbs(limbs / 4, 81 % 7)));
}

TEST_CASE("buffers and keys outlive their Device object") {
  Rig rig;
  {
    std::optional<Device> short_lived = rig.open();
    const auto buffer = short_lived->upload(Bytes(16));
    const auto pinned = short_lived->allocate_pinned<std::uint8_t>(16);
    std::optional<Aes> aes(std::in_place, *short_lived, Bytes(16));
    short_lived.reset();
    std::ranges::fill(pinned, 0);
    aes->encrypt_ecb(pinned, pinned);
    aes->encrypt_ecb(buffer, buffer);
    aes.reset();
    CHECK(Bytes(pinned.begin(), pinned.end()) == openssl_encrypt("ecb", Bytes(16), {}, Bytes(16)));
    CHECK(rig.live_handles > 0);
  }
  CHECK(rig.live_handles == 0);
}

TEST_CASE("a buffer of another Device is refused") {
  const Device other = Device::open(device_spec());
  const auto foreign = other.upload(Bytes(64));
  const auto own = device().upload(Bytes(64));
  CHECK_REFUSED(BadArgument, device().download(foreign), "another Device");
  CHECK_REFUSED(BadArgument, device().copy(Bytes(64), foreign), "another Device");
  CHECK_REFUSED(BadArgument, device().copy(foreign, own), "another Device");
  CHECK_REFUSED(BadArgument, device().zero(foreign), "another Device");
  CHECK_REFUSED(BadArgument, x11_cubehash(device(), foreign), "another Device");
  CHECK_REFUSED(BadArgument, Aes(device(), Bytes(16)).encrypt_ecb(own, foreign), "another Device");
  CHECK_REFUSED(BadArgument, Integer(device(), 1) + Integer(other, 1), "different Devices");
}

TEST_CASE("a program may end with work in flight") {
  const std::string way = GENERATE("return", "exit", "static");
  // With its cache cold, PoCL is still compiling in another thread.
  const auto result = Folder().run("POCL_CACHE_DIR=$PWD timeout 120 portakern-test-child " + way);
  CAPTURE(way, result.err);
  CHECK(result.status == 0);
  CHECK(result.out == "queued\n");
}

}  // namespace
}  // namespace portakern::test
