// CI runs these under ThreadSanitizer too.

#include <algorithm>
#include <atomic>
#include <thread>

#include <portakern/portakern.hpp>

#include "host/crew.hpp"
#include "lib/recipes.hpp"
#include "tests/support/aes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

constexpr int thread_count = 8;

// The sum of what the threads return.
int on_threads(const std::function<int(std::uint64_t thread)>& work) {
  std::atomic<int> sum = 0;
  {
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (std::uint64_t thread = 0; thread < thread_count; ++thread)
      threads.emplace_back([&, thread] { sum += work(thread); });
  }
  return sum;
}

TEST_CASE("a crew takes each item once, in job after job, awake or asleep") {
  detail::Crew crew;
  Random random(1);
  for (int job = 0; job < 300; ++job) {
    std::vector<int> taken(random.below(300));
    crew.share(taken.size(), random.below(8 << 20), [&](std::size_t first, std::size_t end) {
      for (; first < end; ++first) ++taken[first];
    });
    CHECK(std::ranges::count(taken, 1) == std::ssize(taken));
    if (job % 10 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void check_jobs_on_threads(const Device& shared) {
  constexpr std::size_t jobs_each = 4 * all_jobs.size();
  const int right = on_threads([&](std::uint64_t thread) {
    int count = 0;
    for (std::size_t job = 0; job < jobs_each; ++job) {
      count += all_jobs.at((thread + job) % all_jobs.size())(shared, 100 * thread + job) ? 1 : 0;
    }
    return count;
  });
  CHECK(right == thread_count * jobs_each);
}

TEST_CASE("eight threads share one Device") {
  // Before the rig opens the device too: on PoCL, a second context compiles its own copy of each program.
  check_jobs_on_threads(Device::open(device_spec()));
  Rig rig;
  check_jobs_on_threads(rig.open());
  CHECK(rig.compiles <= static_cast<int>(detail::all_recipes().size()));
}

TEST_CASE("eight threads share keys and hash functions, on one queue or on one each") {
  const bool own_queues = GENERATE(false, true);
  const Device first = Device::open(device_spec());
  const Bytes key = Random(1).bytes(32);
  const Aes shared_aes(first, key);
  const AesXts shared_xts(first, key);
  const KnownHash keyed = known_hmac(key);
  const int right = on_threads([&](std::uint64_t thread) {
    const Device own = own_queues ? first.new_queue() : first;
    const Aes aes = shared_aes.on(own);
    Random random(thread);
    int count = 0;
    for (int job = 0; job < 10; ++job) {
      const Bytes iv = random.bytes(16);
      const Bytes plain = random.bytes(512 * (1 + random.below(40)));
      const auto text = own.upload(plain);
      const auto out = own.allocate<std::uint8_t>(plain.size());
      const auto tag = own.allocate<std::uint8_t>(16);
      encrypt_gcm(aes, iv, {}, text, out, tag);
      aes.ctr(iv, text, out);
      shared_xts.on(own).encrypt({}, text, text);
      const Integer ones = (Integer(own, 1) << 6400) - 1;
      count += own.download(tag) == openssl_encrypt_gcm(key, iv, {}, plain).tag &&
               own.download(out) == openssl_encrypt("ctr", key, iv, plain) &&
               own.download(text) == openssl_encrypt_xts(key, {}, plain) &&
               hash(own, keyed.function, std::array{iv}) == keyed.oracle(iv) &&
               (ones * (ones + 2)).to_limbs() == Limbs(400, ~0U);
    }
    return count;
  });
  CHECK(right == 10 * thread_count);
}

}  // namespace
}  // namespace portakern::test
