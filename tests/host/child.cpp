// The other process of the tests that need one.

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string_view>

#include <portakern/portakern.hpp>

#include "lib/source.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/oracles.hpp"
#include "tests/support/test_backend.hpp"

namespace portakern::test {
namespace {

void queue_work(const Device& device) {
  const auto slots = device.allocate<std::uint8_t>(64 << 16);
  device.zero(slots);
  for (int i = 0; i < 10; ++i) x11_cubehash(device, slots);
  std::cout << "queued\n";
}

// Every item of a group writes one local word, with no barrier. A race detector must see it.
void plant_race() {
  static const detail::Recipe racy{
      "racy",
      [](const detail::Variant& variant) {
        return detail::program_text(variant, {"racy.cl", R"(
#include "cl/prelude/kernel.cl"
KERNEL void increment(ulong first_group, GLOBAL uint* words, ulong words_offset) {
  volatile LOCAL_ARRAY uint shared;
  shared = local_index();
  words[words_offset + item_index()] = shared + 1;
})"});
      },
      [](const detail::Program& program) {
        program.launch({1, 1},
                       Increment{.words = program.device().allocate<std::uint32_t>(program.variant().group_size)});
        return true;
      }};
  detail::Program(device(), racy).device().finish();
}

// Tells whether it returns in the child, which has then let go of everything.
bool use_after_fork() {
  const Device own = Device::open(device_spec());
  const Aes aes(own, Bytes(16));
  const auto block = own.upload(Bytes(16));
  const auto pinned = own.allocate_pinned<std::uint8_t>(16);
  if (const pid_t child = fork(); child != 0) {
    int status = 1;
    waitpid(child, &status, 0);
    if (status == 0 && own.download(block) == Bytes(16)) std::cout << "the parent goes on\n";
    return false;
  }
  const std::vector<std::function<void()>> calls{[&] { aes.encrypt_ecb(block, block); }, [&] { own.finish(); },
                                                 [&] { static_cast<void>(own.upload(Bytes(1))); }, [&] { own.trim(); },
                                                 [] { static_cast<void>(Device::open(device_spec())); }};
  int refused = 0;
  for (const auto& call : calls) {
    try {
      call();
    } catch (const DeviceFailed& error) {
      refused += std::string_view(error.what()).find("fork()") != std::string_view::npos ? 1 : 0;
    }
  }
  std::cout << "refused " << refused << " of " << calls.size() << '\n' << std::flush;
  return true;
}

void work_without_threads() {
  const Integer power = pow(Integer(device(), 10), 1'100'000);
  const std::vector<Bytes> messages{Bytes(3 << 20), Bytes(5)};
  const Puzzle puzzle{.test = ZeroBits{1}};
  const auto work = [&](std::ostream& out) {
    if (power.to_string() == '1' + std::string(1'100'000, '0')) out << "the digits are right\n";
    if (hex_of(hash(device(), HashFunction::sha256(), messages)).starts_with(hex_of(openssl_sha256(messages[0])))) {
      out << "the digests are right\n";
    }
    try {
      static_cast<void>(search(device(), puzzle));
    } catch (const OutOfMemory& error) {
      out << error.what() << '\n';
    }
  };
  work(std::cerr);  // The driver's compiler may need threads of its own.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 47);  // More than a process can map.
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  work(std::cout);
}

// The limit counts from what is mapped already, which a sanitizer makes terabytes.
void allocate_past_limit() {
  static_cast<void>(list_devices());
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) + (std::size_t{1} << 30), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  const Device limited = Device::open("cpu");
  std::vector<View<std::uint8_t>> blocks;
  try {
    while (blocks.size() < 20) limited.zero(blocks.emplace_back(limited.allocate<std::uint8_t>(100 << 20)));
  } catch (const OutOfMemory& error) {
    limited.finish();
    std::cout << error.what() << '\n';
  }
}

int run(std::string_view way, const char* folder) {
  if (way == "fill-cache") {
    Rig rig;
    rig.settings.cache_folder = folder;
    const detail::Program program(rig.open(), increment_recipe);
  } else if (way == "fork") {
    if (use_after_fork()) std::_Exit(0);  // A driver's own handlers at exit are not ours to test.
  } else if (way == "no-threads") {
    work_without_threads();
  } else if (way == "limited") {
    allocate_past_limit();
  } else if (way == "race") {
    plant_race();
  } else if (way == "static") {
    queue_work(device());
  } else {
    const Device local = Device::open(device_spec());
    queue_work(local);
    if (way == "exit") std::exit(0);
  }
  return 0;
}

}  // namespace
}  // namespace portakern::test

int main(int argc, char** argv) try {
  return argc > 1 ? portakern::test::run(argv[1], argv[2]) : 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
