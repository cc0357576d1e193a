#include <atomic>
#include <optional>
#include <thread>

#include <portakern/portakern.hpp>

#include "lib/recipes.hpp"
#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

// A little of every family, on views and on host spans. It tells whether all was right.
bool small_job_is_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const Bytes key = random.bytes(16);
  const Bytes plain = random.bytes(10'000);
  Bytes cipher(plain.size());
  Aes(device, key).encrypt_ecb(plain, cipher);

  const Bytes message = random.bytes(64);
  const auto slot = device.upload(message);
  x11_cubehash(device, device.upload(Limbs{5}), 5, slot).check();

  const Puzzle puzzle = amoveo_puzzle(random.bytes(32), random.bytes(15), 3 * 256);
  const auto hit = search(device, puzzle, {0, 50});

  const Integer factor = (Integer(device, 1) << 4000) + 1;
  const Integer product = factor * (factor - 2);

  return cipher == openssl_encrypt("ecb", key, {}, plain) && device.download(slot) == plain_cubehash(message) && hit &&
         hit->nonce == plain_hits(puzzle, 0, 50).at(0) && product.to_limbs() == Limbs(250, ~0U);
}

// The batches, whose hosts do more than launch.
bool small_batches_are_right(const Device& device, std::uint64_t seed) {
  Random random(seed);
  const std::vector<Bytes> leaves{random.bytes(70), random.bytes(5000), random.bytes(3)};
  std::vector<Bytes> leaf_hashes = leaves;
  for (Bytes& leaf : leaf_hashes) leaf = plain_merkle_leaf(MerkleScheme::rfc6962, leaf);
  const MerkleNode root = merkle_root(device, MerkleScheme::rfc6962, HostMessages(leaves));

  Limbs powers{3, 5};
  powmod(device, {powers, 1}, {Limbs{4}, 1}, {Limbs{50, 601}, 1}, powers);
  return hex_of(root) == hex_of(plain_merkle_root(MerkleScheme::rfc6962, leaf_hashes)) && powers == Limbs{31, 24};
}

// Returns whether the job got as far as the failing call.
bool survives_fault(bool (*job_is_right)(const Device&, std::uint64_t), Rig::Fault fault, std::size_t failing_call) {
  CAPTURE(fault, failing_call);
  Rig rig;
  rig.settings.memory_limit = 1 << 19;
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
  for (const auto job : {small_job_is_right, small_batches_are_right}) {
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

TEST_CASE("eight threads share one Device") {
  Rig rig;
  const Device shared = GENERATE(false, true) ? rig.open() : Device::open(device_spec());
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> threads;
    for (std::uint64_t thread = 0; thread < 8; ++thread) {
      threads.emplace_back([&, thread] {
        for (std::uint64_t job = 0; job < 10; ++job) right += small_job_is_right(shared, 10 * thread + job) ? 1 : 0;
      });
    }
  }
  CHECK(right == 80);
  CHECK(rig.compiles <= static_cast<int>(detail::all_recipes().size()));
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
