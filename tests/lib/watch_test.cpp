#include <portakern/watch.hpp>

#include <thread>

#include <portakern/aes.hpp>
#include <portakern/hash.hpp>

#include "host/parallel.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracles.hpp"

namespace portakern::test {
namespace {

// Runs `work` under a Watch whose first check is due, and throws.
void run_stopped(const std::function<void()>& work) {
  const Watch watch([] { throw Stopped("enough"); });
  std::this_thread::sleep_for(std::chrono::milliseconds(25));
  CHECK_REFUSED(Stopped, work(), "enough");
}

TEST_CASE("a Watch ends work on the host and on the device, which leaves both usable") {
  const Bytes bytes = Random(1).bytes(3 << 20);
  for (const KnownHash& known : {known_sha256(), known_blake3()}) {
    Hasher hasher(known.function);
    run_stopped([&] { hasher.update(bytes); });
    CHECK(hasher.update(bytes).finish() == known.oracle(bytes));
  }

  const auto messages = HostMessages::records(bytes, 1, 3);
  run_stopped([&] { static_cast<void>(hash(device(), HashFunction::sha256(), messages)); });
  CHECK(hash(device(), HashFunction::sha256(), messages) == openssl_sha256(std::span(bytes).first(3)));

  const Aes aes(device(), Bytes(16));
  Bytes out(bytes.size());
  run_stopped([&] { aes.encrypt_cbc(Bytes(16), bytes, out); });
}

TEST_CASE("an outer Watch still counts, and ends the tasks of other threads") {
  run_stopped([] {
    const Watch inner([] {});
    detail::run_in_parallel(4, [](std::size_t) {
      while (true) Watch::poll();
    });
  });
}

}  // namespace
}  // namespace portakern::test
